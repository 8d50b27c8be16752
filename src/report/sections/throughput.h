/* Games a second, in the benchmark and in the matches, and how they grow with threads. */
#pragma once

#include "report/page.h"
#include "report/report_data.h"

void throughput_add(Page *page, const ReportData *data);
