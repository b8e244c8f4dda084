/* Groups, and the time since the last tick. */

#include "check.h"
#include "raider.h"
#include "walker.h"

typedef struct Raiders {
    AiccGroup band;
    int shouts, strikes, circles;
} Raiders;

static AiccGroup band(void *user) { return ((Raiders *)user)->band; }
static void shout(void *user) { ((Raiders *)user)->shouts++; }
static AiccStatus strike(void *user, AiccTurn turn) { return ((Raiders *)user)->strikes++, AICC_STATUS_RUNNING; }
static AiccStatus circle(void *user, AiccTurn turn) { return ((Raiders *)user)->circles++, AICC_STATUS_RUNNING; }

static void a_group_is_shared_and_saved(void) {
    RaiderFunctions functions = {.shout = shout, .strike = strike, .circle = circle};
    Raiders raiders = {0};
    AiccHost host = raider_host(&functions, &raiders);
    AiccBehaviour behaviour = load(raider_load, "raider.aib");
    AiccAgent agents[5];
    AiccGroup restored, camp;
    AiccVec2 gate;
    RaiderPlan plan;
    Bytes save;
    int32_t blows, holders;
    float since_shout;
    REFUSED(aicc_behaviour_check_host(behaviour, &host), CALLBACK, "may call `band`, for");
    functions.band = band;
    OK(aicc_behaviour_check_host(behaviour, &host));

    OK(raider_new_band(&raiders.band));
    OK(raider_get_band_plan(raiders.band, &plan));
    CHECK(plan == RAIDER_PLAN_STORM);
    OK(raider_set_band_plan(raiders.band, RAIDER_PLAN_SNEAK));
    REFUSED(raider_set_band_plan(raiders.band, (RaiderPlan)3), WRONG_VALUE, "a variant of Plan");
    for (int index = 0; index < 5; index++) {
        OK(aicc_agent_spawn(behaviour, 0, &agents[index]));
        OK(raider_tick(agents[index], &host, tenth(0), NULL, 0, NULL));
    }
    CHECK(raiders.shouts == 1 && raiders.strikes == 2 && raiders.circles == 2);

    OK(aicc_group_save(raiders.band, aicc_seconds(0.25), save.data, sizeof save.data, &save.length));
    OK(raider_new_band(&restored));
    OK(aicc_group_restore(restored, save.data, save.length, aicc_seconds(100), NULL));
    OK(raider_get_band_plan(restored, &plan));
    OK(raider_get_band_blows(restored, &blows));
    OK(raider_get_band_melee(restored, &holders));
    OK(raider_get_band_since_shout(restored, aicc_seconds(100), &since_shout));
    CHECK(plan == RAIDER_PLAN_SNEAK && blows == 2 && holders == 2 && since_shout == 0.25f);
    OK(raider_set_band_since_shout(restored, aicc_seconds(100), 3));
    OK(raider_get_band_since_shout(restored, aicc_seconds(102), &since_shout));
    CHECK(since_shout == 5);

    OK(raider_new_camp(&camp));
    OK(raider_get_camp_gate(camp, &gate));
    CHECK(gate.x == 1 && gate.y == 2);
    REFUSED(raider_get_band_blows(camp, &blows), WRONG_SCHEMA, "another group");
    REFUSED(aicc_group_restore(camp, save.data, save.length, tenth(0), NULL), BAD_DATA, "group");

    OK(aicc_group_free(raiders.band));
    REFUSED(raider_tick(agents[0], &host, tenth(0), NULL, 0, NULL), CALLBACK, "`band` lent a group that was freed");
    for (int index = 0; index < 5; index++) OK(aicc_agent_free(agents[index]));
    OK(aicc_group_free(restored));
    OK(aicc_group_free(camp));
    OK(aicc_behaviour_free(behaviour));
}

static AiccStatus walk(void *user, AiccTurn turn, float speed, float dt) {
    *(float *)user += speed * dt;
    return AICC_STATUS_RUNNING;
}

static void an_action_gets_the_time_since_the_last_tick(void) {
    WalkerFunctions functions = {.walk = walk};
    float way = 0;
    AiccHost host = walker_host(&functions, &way);
    AiccBehaviour behaviour = load(walker_load, "walking.aib");
    AiccAgent agent;
    OK(aicc_agent_spawn(behaviour, 0, &agent));
    OK(walker_tick(agent, &host, aicc_seconds(10), NULL, 0, NULL));
    CHECK(way == 0);
    OK(walker_tick(agent, &host, aicc_seconds(10.25), NULL, 0, NULL));
    OK(walker_tick(agent, &host, aicc_seconds(10.75), NULL, 0, NULL));
    CHECK(way == 3);
    OK(aicc_agent_free(agent));
    OK(aicc_behaviour_free(behaviour));
}

int main(void) {
    a_group_is_shared_and_saved();
    an_action_gets_the_time_since_the_last_tick();
}
