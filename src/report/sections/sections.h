/* The sections of the page, in order. One that has nothing to show adds nothing. */
#pragma once

#include "report/page.h"
#include "report/survey.h"

bool overview_section(Page *page, const Survey *survey, Error *error);
void strength_section(Page *page, const Survey *survey);
bool matches_section(Page *page, const Survey *survey, Error *error);
void performance_section(Page *page, const Survey *survey);
void history_section(Page *page, const Survey *survey);
void training_section(Page *page, const Survey *survey);
bool forfeits_section(Page *page, const Survey *survey, Error *error);
void runs_section(Page *page, const Survey *survey);
