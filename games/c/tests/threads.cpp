// From C++: lambdas as callbacks, awkward names, and agents on several threads.

#include <string>
#include <thread>
#include <vector>

#include "awkward.h"
#include "check.h"

static void note(void *user, const std::string &line) { *static_cast<std::string *>(user) += line + "; "; }

static AwkwardFunctions functions() {
    AwkwardFunctions game = {};
    game.into = [](void *) { return true; };
    game.call = [](void *user, int32_t number) { note(user, "call " + std::to_string(number)); };
    game.assert = [](void *user) { note(user, "assert"); };
    game.state_entered_ = [](void *user, bool) { note(user, "state_entered"); };
    game.event_raised = [](void *user, AwkwardEventKind kind) { note(user, kind == AWKWARD_EVENT_死 ? "死" : "?"); };
    game.typeof_ = [](void *, AiccText) { return AWKWARD_OPTION_AICC; };
    game.move = [](void *user, AiccTurn, AwkwardMoveMemory *memory, int32_t, int32_t, int32_t, int32_t,
                   int32_t *out, float) {
        note(user, "move " + std::to_string(memory->self));
        *out = 5;
        return AICC_STATUS_SUCCESS;
    };
    game.逃跑 = [](void *, AiccTurn, Awkward逃跑Memory *, float) { return AICC_STATUS_SUCCESS; };
    return game;
}

static void live(AiccBehaviour behaviour) {
    const AwkwardFunctions game = functions();
    for (int life = 0; life < 200; life++) {
        std::string heard;
        AiccHost host = awkward_host(&game, &heard);
        AiccAgent agent;
        AiccStatus status;
        int32_t item;
        OK(aicc_agent_spawn(behaviour, 0, &agent));
        OK(awkward_tick(agent, &host, tenth(0), nullptr, 0, &status));
        OK(awkward_get_item(agent, &item));
        OK(aicc_agent_free(agent));
        CHECK(status == AICC_STATUS_SUCCESS && item == 5);
        CHECK(heard == "call 1; assert; state_entered; 死; move -2147483648; ");
    }
}

int main() {
    AiccBehaviour behaviour = load(awkward_load, "awkward.aib");
    std::vector<std::thread> threads;
    for (int count = 0; count < 4; count++) threads.emplace_back(live, behaviour);
    for (std::thread &thread : threads) thread.join();
    OK(aicc_behaviour_free(behaviour));
}
