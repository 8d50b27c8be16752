/* The sections of the page, in order. One that has nothing to show adds nothing. */
#pragma once

#include "report/page.h"
#include "report/report_data.h"

bool overview_section(Page *page, const ReportData *data, Error *error);
void strength_section(Page *page, const ReportData *data);
bool matches_section(Page *page, const ReportData *data, Error *error);
void performance_section(Page *page, const ReportData *data);
void history_section(Page *page, const ReportData *data);
void training_section(Page *page, const ReportData *data);
bool tuning_section(Page *page, const ReportData *data, Error *error);
bool forfeits_section(Page *page, const ReportData *data, Error *error);
void runs_section(Page *page, const ReportData *data);
