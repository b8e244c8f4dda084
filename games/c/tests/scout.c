/* Lists of each width of item, and tuning. */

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
    return scout_tick(agent, &host, tenth(0), NULL, 0, NULL);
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

typedef struct Inspector {
    AiccAgent agent;
    int rows;
} Inspector;

static void inspect_and_reset(void *user, const AiccParam *param) {
    Inspector *inspector = user;
    if (inspector->rows++ == 0) {
        CHECK(param->name.id == aicc_text_id("radius") && param->is_tuned && param->variant_count == 0);
        CHECK(param->value.data.number == 5 && param->default_value.data.number == 3);
        OK(aicc_agent_untune(inspector->agent, "radius"));
    } else {
        CHECK(!param->is_tuned && param->value.data.text.id == aicc_text_id("Walk"));
        CHECK(param->variant_count == 3 && param->variants[2].id == aicc_text_id("Run"));
    }
}

static void params_are_tuned_listed_and_taken_back(AiccAgent agent) {
    AiccValue five = {.type = AICC_TYPE_FLOAT, .data.number = 5};
    Inspector inspector = {agent, 0};
    OK(aicc_agent_tune(agent, "radius", &five));
    OK(tick(agent, 2));
    CHECK(cover_of(agent) == 9);

    OK(aicc_agent_params(agent, inspect_and_reset, &inspector));
    OK(tick(agent, 2));
    CHECK(inspector.rows == 2 && cover_of(agent) == 5);

    REFUSED(aicc_agent_tune(agent, "manner", &five), WRONG_VALUE, "`manner`");
    REFUSED(aicc_agent_tune(agent, "rounds", &five), UNKNOWN, "no parameter `rounds`");
    REFUSED(aicc_agent_params(agent, NULL, NULL), NULL, "visit");
}

int main(void) {
    AiccBehaviour behaviour = load(scout_load, "scouting.aib");
    AiccAgent agent;
    OK(aicc_agent_spawn(behaviour, 0, &agent));
    lists_cross_and_a_long_one_is_a_fault(agent);
    params_are_tuned_listed_and_taken_back(agent);
    OK(aicc_agent_free(agent));
    OK(aicc_behaviour_free(behaviour));
}
