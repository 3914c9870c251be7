#include "support.h"

#include "recorder/pair_map.h"
#include "recorder/process.h"

static nl_found add(nl_pair_map *map, uint64_t key)
{
    nl_found added;
    nl_lock();
    nestlog_status status = nl_pair_map_add(map, NL_CELLS, 0, 0, &(nl_cell){.key = key}, &added);
    nl_unlock();
    assert_int_equal(status, NESTLOG_OK);
    return added;
}

TEST(a_new_map_holds_nothing)
{
    static nl_pair_map map;
    nl_pair_map_init(&map);
    for (int id = -100; id < 100; id++)
        assert_null(nl_pair_map_find(&map, NL_CELLS, nl_pair(0, id)).entry);
}

TEST(both_halves_of_a_key_count)
{
    static nl_pair_map map;
    nl_pair_map_init(&map);
    void *entry = add(&map, nl_pair(1, -2)).entry;
    assert_ptr_equal(nl_pair_map_find(&map, NL_CELLS, nl_pair(1, -2)).entry, entry);
    assert_null(nl_pair_map_find(&map, NL_CELLS, nl_pair(2, -2)).entry);
    assert_null(nl_pair_map_find(&map, NL_CELLS, nl_pair(1, 2)).entry);
}

TEST(keys_that_share_the_last_slot_are_all_found)
{
    static nl_pair_map map;
    nl_pair_map_init(&map);
    add(&map, 0);
    uint64_t keys[5];
    for (uint64_t key = 1, count = 0; count < NL_COUNT(keys); key++)
        if (nl_pair_map_slot(&map, NL_CELLS, key) == map.mask)
            add(&map, keys[count++] = key);
    for (uint32_t i = 0; i < NL_COUNT(keys); i++)
        assert_int_equal(nl_pair_map_find(&map, NL_CELLS, keys[i]).index, i + 2);
}

TEST(neighbours_share_a_line_of_slots)
{
    static nl_pair_map map;
    nl_pair_map_init(&map);
    add(&map, 0);
    for (uint32_t i = 0; i < NL_SLOTS_IN_LINE; i++) {
        assert_int_equal(nl_pair_map_slot(&map, NL_NODES, nl_pair(5, 32 + i)) ^ i,
                         nl_pair_map_slot(&map, NL_NODES, nl_pair(5, 32)));
        assert_int_equal(nl_pair_map_slot(&map, NL_CELLS, nl_pair(32 + i, 5)) ^ i,
                         nl_pair_map_slot(&map, NL_CELLS, nl_pair(32, 5)));
    }
}

TEST(entries_stay_where_they_are_as_the_map_grows)
{
    static nl_pair_map map;
    static nl_found added[100000];
    nl_pair_map_init(&map);
    for (uint32_t i = 0; i < NL_COUNT(added); i++)
        added[i] = add(&map, nl_pair(i / 100, (int32_t)(i % 100) - 50));
    for (uint32_t i = 0; i < NL_COUNT(added); i++) {
        nl_found found = nl_pair_map_find(&map, NL_CELLS, nl_pair(i / 100, (int32_t)(i % 100) - 50));
        assert_ptr_equal(found.entry, added[i].entry);
        assert_int_equal(found.index, i + 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_map_holds_nothing),
        cmocka_unit_test(both_halves_of_a_key_count),
        cmocka_unit_test(keys_that_share_the_last_slot_are_all_found),
        cmocka_unit_test(neighbours_share_a_line_of_slots),
        cmocka_unit_test(entries_stay_where_they_are_as_the_map_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
