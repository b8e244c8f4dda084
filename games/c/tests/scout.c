/* Lists of each width of item. */

#include "check.h"
#include "scout.h"

/* `user` says how many there are for each unit of the radius. */
static size_t covers(void *user, AiccHandle *items, size_t capacity, float radius) {
    size_t count = *(size_t *)user * (size_t)radius;
    for (size_t at = 0; at < count && at < capacity; at++) items[at] = at;
    return count;
}

static size_t route(void *user, AiccVec3 *items, size_t capacity) {
    items[0] = (AiccVec3){1, 2, 3};
    return 1;
}

static size_t gaits(void *user, ScoutGait *items, size_t capacity) {
    items[0] = SCOUT_GAIT_WALK;
    items[1] = SCOUT_GAIT_RUN;
    return 2;
}

static size_t doors(void *user, bool *items, size_t capacity, bool is_open, int32_t number) {
    for (int32_t at = 0; at < number; at++) items[at] = is_open;
    return (size_t)number;
}

static float safety(void *user, AiccHandle cover) {
    return (float)cover;
}

static const ScoutFunctions SCOUT = {.covers = covers, .route = route, .gaits = gaits, .doors = doors, .safety = safety};

static AiccResult tick(AiccAgent agent, size_t density) {
    AiccHost host = scout_host(&SCOUT, &density);
    return scout_tick(agent, &host, 0, NULL, 0, NULL);
}

static AiccHandle cover_of(AiccAgent agent) {
    AiccHandle cover;
    OK(scout_get_cover(agent, &cover));
    return cover;
}

static void lists_cross_and_a_long_one_is_a_fault(AiccAgent agent) {
    AiccVec3 spot;
    ScoutGait gait;
    int32_t open_doors;
    OK(tick(agent, 2));
    OK(scout_get_spot(agent, &spot));
    OK(scout_get_gait(agent, &gait));
    OK(scout_get_open_doors(agent, &open_doors));
    CHECK(cover_of(agent) == 5 && spot.z == 3 && gait == SCOUT_GAIT_RUN && open_doors == 2);

    REFUSED(tick(agent, 100), FAULT, "in covers: a list had more than 256 items");
    CHECK(cover_of(agent) == 255);
}

int main(void) {
    AiccBehaviour behaviour = load(scout_load, "scouting.aib");
    AiccAgent agent;
    OK(aicc_agent_spawn(behaviour, 0, &agent));
    lists_cross_and_a_long_one_is_a_fault(agent);
    OK(aicc_agent_free(agent));
    OK(aicc_behaviour_free(behaviour));
}
