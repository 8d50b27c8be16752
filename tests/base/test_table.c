#include "base/table.h"
#include "support/support.h"

static Table awkward_table(void) {
    Table table = table_new("name|>games|~score");
    table_cell(&table, "<b>|*\n");
    table_cell(&table, "%d", 12);
    table_cell(&table, "50%% (40%% to 60%%)");
    return table;
}

static void text_stays_text_in_markdown(void **state) {
    AUTO(Table) table = awkward_table();
    AUTO(Text) markdown = {0};
    table_write_markdown(&table, &markdown);
    assert_string_equal(markdown.bytes,
                        "| name | games | score |\n"
                        "|---|--:|---|\n"
                        "| &#60;b&#62;&#124;&#42;&#92;n | 12 | 50% (40% to 60%) |\n");
}

static void text_stays_text_in_html(void **state) {
    AUTO(Table) table = awkward_table();
    AUTO(Text) html = {0};
    table_write_html(&table, &html);
    assert_non_null(strstr(html.bytes, "<tr><th>name<th class=n>games<th class=n>score"));
    assert_non_null(strstr(html.bytes, "<tr><td class=name>&lt;b&gt;|*\\n<td class=n>12"
                                       "<td class=n>50% <small>(40% to 60%)</small>"));
}

static void csv_has_one_heading_and_no_formulas(void **state) {
    json_auto_t *row = json_pack("{si ss sb}", "n", 3, "who", "=\"x\"", "other", true);
    AUTO(Table) table = table_new("who|n|missing");
    AUTO_FREE char *csv = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&csv, &size);
    for (int part = 0; part < 2; part++) {
        table_add_object(&table, row);
        table_write_csv(&table, out);
    }
    fclose(out);
    assert_string_equal(csv, "who,n,missing\r\n\"'=\"\"x\"\"\",3,\r\n\"'=\"\"x\"\"\",3,\r\n");

    table_add_object(&table, row);
    AUTO_FREE char *json = json_to_line(table_to_json(&table));
    assert_string_equal(json, "[{\"who\":\"=\\\"x\\\"\",\"n\":3,\"missing\":null}]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text_in_markdown),
        cmocka_unit_test(text_stays_text_in_html),
        cmocka_unit_test(csv_has_one_heading_and_no_formulas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
