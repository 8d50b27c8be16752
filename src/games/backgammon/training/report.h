/* The learning curves in the report. */
#pragma once

#include "report/page.h"
#include "report/report_data.h"

void training_section(Page *page, const ReportData *data);
