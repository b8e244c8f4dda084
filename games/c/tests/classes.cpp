// The classes of `aicc gen cpp`. It is built with exceptions and RTTI, and without.

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <functional>
#include <sstream>
#include <thread>

#include "awkward.hpp"
#include "check.h"
#include "chief.hpp"
#include "knight.hpp"
#include "raider.hpp"
#include "scout.hpp"

using namespace std::chrono_literals;
using aicc::Handle, aicc::Status, aicc::Turn;
using knight_ai::EventKind, knight_ai::Stance;

static_assert(!std::is_copy_constructible_v<knight_ai::Agent> && !std::is_copy_assignable_v<knight_ai::Agent>);
static_assert(std::is_nothrow_move_constructible_v<knight_ai::Agent> && sizeof(knight_ai::Agent) == sizeof(AiccAgent));
static_assert(!std::is_constructible_v<aicc::Time, double> && !std::is_constructible_v<aicc::Time, int>);
static_assert(!std::is_constructible_v<knight_ai::Agent, const scout_ai::Behaviour &, uint64_t>);

template <class Behaviour>
static Behaviour load(const char *path) {
    Bytes blob = read_file(path);
    return Behaviour::load({blob.data, blob.length}).value();
}

struct Knight : knight_ai::Host {
    knight_ai::Agent agent{load<knight_ai::Behaviour>("duel.aib"), 0};
    std::ostringstream notes;
    std::function<void()> while_chasing = [] {};

    std::string heard() { return std::exchange(notes, {}).str(); }

    bool in_range(float) override { return false; }
    bool find_enemy(Handle &found) override { return found = Handle(1ull << 40), true; }
    float clip_length(aicc::Text clip) override { return clip == "Run" && clip.id == aicc_text_id("Run") ? 1.5f : 0; }
    Stance best_stance() override { return Stance::Prone; }
    Status rest(Turn turn) override { return notes << "rest " << turn.now / 1ms << "; ", Status::Running; }
    Status reload(Turn, int32_t &rounds) override { return rounds += 6, Status::Success; }
    void play(aicc::Text clip) override { notes << "play " << clip << "; "; }
    void event_raised(knight_ai::EventKind event) override { notes << (event == EventKind::Cried ? "cried; " : ""); }

    Status chase(Turn turn, knight_ai::ChaseMemory &memory, float speed) override {
        while_chasing();
        notes << (turn.starting ? "start " : "resume ") << memory.steps << " " << int(memory.gait) << "; ";
        memory.gait = Stance::Crouch;
        memory.from.z += speed;
        return --memory.steps ? Status::Running : Status::Success;
    }

    void halt_chase(const knight_ai::ChaseMemory &memory) override {
        notes << "halt " << memory.steps << " " << memory.from.z << "; ";
    }

    void report(bool flag, int32_t count, float amount, aicc::Vec2 flat, aicc::Vec3 deep, Handle who, Stance how) override {
        notes << "report " << flag << " " << count << " " << amount << " " << flat.y << " " << deep.z << " " << who.id << " "
              << int(how) << "; ";
    }
};

static void times_are_any_duration() {
    CHECK(aicc::Time(1.5s).nanoseconds == 1500000000 && aicc::Time(2min).nanoseconds == 120000000000);
    CHECK(aicc::Time(std::chrono::duration<int, std::ratio<1, 60>>(600)).nanoseconds == 10000000000);
    CHECK(aicc::Time(-1ms).nanoseconds == 0 && aicc::Time(-1.0s).nanoseconds == 0);
}

static void every_type_crosses() {
    Knight knight;
    knight_ai::Agent &agent = knight.agent;
    CHECK(!agent.get_target() && agent.get_stance() == Stance::Crouch);
    agent.set_alert(true);
    agent.set_ammo(-7);
    agent.set_health(12.5f);
    agent.set_heading({1, 2});
    agent.set_position({3, 4, 5});
    agent.set_stance(Stance::Stand);
    for (int tick = 0; tick < 4; tick++) CHECK(*agent.tick(knight, tick * 100ms) == Status::Running);
    CHECK(knight.heard() == "report 1 -7 12.5 2 5 1099511627776 0; "
                            "start 4 2; resume 3 1; resume 2 1; resume 1 1; rest 300; ");
    CHECK(agent.get_ammo() == -1 && agent.get_target() == Handle(1ull << 40));
    agent.run_phase(knight, 300ms, knight_ai::Phase::Late).value();
    CHECK(knight.heard() == "play Dust; ");
}

static void events_arrive_in_each_way() {
    using knight_ai::Event;
    const Event hit = Event::hit(30, {7, 8, 9}, Handle(3), Stance::Prone);
    for (int way = 0; way < 3; way++) {
        Knight knight;
        knight.agent.tick(knight, 0s).value();
        knight.heard();
        if (way == 0) knight.agent.tick(knight, 100ms, {Event::cried(), hit}).value();
        if (way == 1) knight.agent.tick(knight, 100ms, std::vector{Event::cried(), hit}).value();
        if (way == 2) knight.agent.send(hit), knight.agent.tick(knight, 100ms).value();
        CHECK(knight.heard() == "halt 3 1.5; report 1 30 0 0 9 3 2; cried; ");
        auto states = knight.agent.active_states(600ms);
        CHECK(states.size() == 2 && states[1].path == "Combat.Hurt" && states[1].came_from == "Combat.Chase");
        CHECK(states[1].age == 500ms && knight.agent.is_in("Combat") && !knight.agent.is_in("Watch"));
        CHECK(std::get<int32_t>(*knight.agent.get("combo", 1s)) == 1);
    }
}

static void values_cross_by_name() {
    Knight knight;
    knight_ai::Agent &agent = knight.agent;
    CHECK(agent.set("alert", true, 0s) && agent.set("ammo", 9, 0s) && agent.set("health", 2.5, 0s));
    CHECK(agent.set("stance", "Prone", 0s) && agent.set("target", Handle(4), 0s));
    CHECK(agent.set("heading", aicc::Vec2{1, 2}, 0s) && agent.set("position", aicc::Vec3{3, 4, 5}, 0s));
    CHECK(std::get<bool>(*agent.get("alert", 0s)) && std::get<float>(*agent.get("health", 0s)) == 2.5f);
    CHECK(std::get<std::string>(*agent.get("stance", 0s)) == "Prone" && agent.get_ammo() == 9);
    CHECK(std::get<Handle>(*agent.get("target", 0s)).id == 4 && std::get<aicc::Vec2>(*agent.get("heading", 0s)).y == 2);
    CHECK(std::get<aicc::Vec3>(*agent.get("position", 0s)).z == 5);
    CHECK(agent.get("mana", 0s).error().code() == AICC_RESULT_UNKNOWN);
}

static void agents_move_and_are_freed_once() {
    Knight knight;
    const AiccAgent first = knight.agent.handle();
    std::vector<knight_ai::Agent> agents;
    agents.push_back(std::move(knight.agent));
    agents.resize(40);
    CHECK(!knight.agent && agents[0] && !agents[1] && agents[0].get_ammo() == 3);
    CHECK(knight.agent.tick(knight, 0s).error().code() == AICC_RESULT_NULL);
    agents[0] = std::move(agents[1]);
    CHECK(aicc_agent_free(first) == AICC_RESULT_STALE_HANDLE);
}

static void saves_restore_with_other_handles() {
    Knight knight, other;
    knight.agent.tick(knight, 0s).value();
    auto behaviour = load<knight_ai::Behaviour>("duel.aib");
    auto save = behaviour.map_handles(knight.agent.save(0s), [](Handle old) { return Handle(old.id + 5); }).value();
    CHECK(other.agent.restore(save, aicc::Actions::Resume, other, 9s)->lost.empty());
    CHECK(other.agent.get_target().id == (1ull << 40) + 5);
    CHECK(other.agent.reload(behaviour, other, 9s)->states_kept == 2);
    other.agent.tick(other, 9.1s).value();
    other.agent.stop(other, 9.1s);
    CHECK(other.heard() == "resume 3 1; halt 2 3; ");

    save.pop_back();
    CHECK(other.agent.restore(save, aicc::Actions::Resume, other, 9s).error().code() == AICC_RESULT_BAD_DATA);
    CHECK(knight_ai::Behaviour::load(save).error().code() == AICC_RESULT_BAD_DATA);
}

static void a_watcher_brings_behaviours_and_refusals() {
    auto watcher = knight_ai::Watcher::start({"duel.aib", "scouting.aib"}, 50ms).value();
    auto loaded = watcher.news(), refused = watcher.news();
    CHECK(loaded && loaded->index == 0 && knight_ai::Agent(*loaded->behaviour, 0).get_ammo() == 3);
    CHECK(refused && refused->index == 1 && refused->behaviour.error().code() == AICC_RESULT_MISMATCH);
    CHECK(!watcher.news());
}

static void a_callback_reaches_its_own_agent() {
    Knight knight;
    knight.while_chasing = [&] {
        for (int blow = 0; blow < 2; blow++) knight.agent.set_health(knight.agent.get_health() - 5);
    };
    knight.agent.tick(knight, 0s).value();
    auto nodes = knight.agent.running_nodes();
    CHECK(knight.agent.get_health() == 90 && nodes.size() == 2 && nodes[1].name == "chase" && nodes[1].is_action);

    knight.heard();
    knight.while_chasing = [&] { knight.agent.stop(knight, 1s), knight.agent = {}; };
    CHECK(knight.agent.tick(knight, 1s) && knight.heard() == "resume 3 1; halt 2 3; " && !knight.agent);
}

static void a_crowd_ticks_with_hosts_or_pointers_to_them() {
    auto behaviour = load<knight_ai::Behaviour>("duel.aib");
    knight_ai::Crowd crowd(behaviour);
    std::vector<Knight> knights(3);
    for (size_t index = 0; index < 3; index++) CHECK(crowd.spawn(index) == index);
    crowd.write_health(std::vector{1.0f, 2.0f, 3.0f});
    crowd.write_stance(std::vector{Stance::Prone, Stance::Stand});
    crowd[1].set_ammo(8);
    crowd.tick(knights, 0s).value();
    CHECK(knights[1].heard() == "report 0 8 2 0 0 1099511627776 0; start 4 2; ");

    Handle targets[3];
    Status statuses[3]{};
    crowd.read_target(targets);
    crowd.statuses(statuses);
    CHECK(targets[2].id == 1ull << 40 && statuses[2] == Status::Running);

    crowd.remove(0);
    CHECK(!crowd[0] && crowd.size() == 2 && crowd.index_bound() == 3);
    const auto save = crowd.save(0s);
    Knight *const pointers[] = {nullptr, &knights[1], &knights[2]};
    const bool is_due[] = {false, false, true};
    crowd.broadcast(knight_ai::Event::hit(30, {}, Handle(), Stance::Prone));
    crowd.tick_where(pointers, 100ms, is_due).value();
    crowd.run_phase(pointers, 100ms, knight_ai::Phase::Late).value();
    CHECK(knights[1].heard() == "play Dust; " && crowd[2].is_in("Combat.Hurt"));
    CHECK(crowd.tick(std::vector<Knight *>(3), 200ms).error().code() == AICC_RESULT_FAULT);

    crowd.restore(save, aicc::Actions::Resume, pointers, 0s).value();
    CHECK(crowd[2].is_in("Combat.Chase") && crowd.reload(behaviour, pointers, 0s)->states_kept == 4);

    knights[2].while_chasing = [&] { crowd[1].set_ammo(1), crowd.remove(2), crowd[2].set_ammo(1), crowd.remove(2); };
    CHECK(crowd.tick(pointers, 0s) && crowd[1].get_ammo() == 1 && crowd.size() == 1 && !crowd[2]);

    knights[1].while_chasing = [&] {
        CHECK(crowd.tick(std::vector<Knight *>(9), 0s).error().code() == AICC_RESULT_BUSY);
        crowd = {};
    };
    knights[1].heard();
    CHECK(crowd.tick(pointers, 1s) && knights[1].heard() == "resume 2 1; " && !crowd && !crowd[1]);
}

static void a_library_finds_behaviours_and_takes_up_edits() {
    namespace fs = std::filesystem;
    fs::remove_all("castle");
    fs::create_directory("castle");
    fs::copy("duel.aib", "castle/guard.aib");
    auto library = aicc::Library::watch({"castle"}, 10ms).value();
    CHECK(library.refresh() && library.problems().empty() && library.behaviours().at(0).schema == "knight");
    CHECK(knight_ai::Behaviour::find(library, "thief").error().code() == AICC_RESULT_UNKNOWN);

    Knight knight;
    knight.agent = knight_ai::Agent(*knight_ai::Behaviour::find(library, "guard"), 0);
    knight.agent.tick(knight, 0s).value();
    const auto save = knight.agent.save(0s);
    knight_ai::Crowd crowd(*knight_ai::Behaviour::find_saved(library, save));
    CHECK(aicc::origin(save)->schema == "knight" && !knight.agent.reload_latest(knight, 0s)->has_value());

    fs::copy("restless.aib", "castle/guard.new");
    // Windows refuses while the watcher reads the file.
    std::error_code refused;
    for (int tries = 0; fs::rename("castle/guard.new", "castle/guard.aib", refused), refused; CHECK(++tries < 6000)) {
        std::this_thread::sleep_for(3ms);
    }
    std::optional<aicc::Reloaded> report;
    for (int tries = 0; !report && tries < 6000; tries++, std::this_thread::sleep_for(10ms)) {
        library.refresh();
        report = *knight.agent.reload_latest(knight, 0s);
    }
    CHECK(report && report->states_left == 2 && crowd.reload_latest(std::vector<Knight>(), 0s)->has_value());
    CHECK(std::any_of(report->lost.begin(), report->lost.end(), [](auto &loss) { return loss.name == "Combat"; }));
    CHECK(aicc::Library::load({"castle", "nowhere"})->behaviours().size() == 1);
}

struct Scout : scout_ai::Host {
    int density = 2;

    void covers(aicc::List<Handle> &items, float radius) override {
        for (int at = 0; at < density * int(radius); at++) items.push_back(Handle(uint64_t(at)));
    }
    void route(aicc::List<aicc::Vec3> &items) override { items.push_back({1, 2, 3}); }
    void gaits(aicc::List<scout_ai::Gait> &items) override {
        for (auto gait : {scout_ai::Gait::Walk, scout_ai::Gait::Run}) items.push_back(gait);
    }
    void doors(aicc::List<bool> &items, bool is_open, int32_t count) override {
        while (count--) items.push_back(is_open);
    }
    float safety(Handle cover) override { return float(cover.id); }
};

static void lists_cross_and_params_are_tuned() {
    Scout scout;
    scout_ai::Agent agent(load<scout_ai::Behaviour>("scouting.aib"), 0);
    agent.tune("radius", 5.0f).value();
    agent.tick(scout, 0s).value();
    CHECK(agent.get_cover().id == 9 && agent.get_spot().z == 3);
    CHECK(agent.get_gait() == scout_ai::Gait::Run && agent.get_open_doors() == 2);

    auto params = agent.params();
    CHECK(params.size() == 2 && params[0].name == "radius" && params[0].is_tuned && params[1].variants.size() == 3);
    CHECK(std::get<float>(params[0].value) == 5 && std::get<float>(params[0].default_value) == 3);
    CHECK(agent.untune("radius") && agent.tune("manner", 5).error().code() == AICC_RESULT_WRONG_VALUE);

    scout.density = 100;
    auto ticked = agent.tick(scout, 0s);
    CHECK(!ticked && ticked.error().code() == AICC_RESULT_FAULT && strstr(ticked.error().what(), "covers"));
    CHECK(agent.get_cover().id == 255);
}

static std::atomic<int> allocations;

void *operator new(size_t size) { return allocations++, malloc(size); }
void operator delete(void *memory) noexcept { free(memory); }
void operator delete(void *memory, size_t) noexcept { free(memory); }

static void the_classes_allocate_nothing_in_a_frame() {
    auto behaviour = load<scout_ai::Behaviour>("scouting.aib");
    Scout scouts[1];
    scout_ai::Agent agent(behaviour, 0);
    scout_ai::Crowd crowd(behaviour);
    crowd.spawn(0);
    crowd.tick(scouts, 0s).value();
    allocations = 0;
    for (int frame = 0; frame < 10; frame++) {
        agent.set_gait(crowd[0].get_gait());
        CHECK(agent.tick(scouts[0], frame * 16ms) && crowd.tick(scouts, frame * 16ms));
    }
    CHECK(allocations == 0);
}

struct Raider : raider_ai::Host {
    chief_ai::Band *own_band = nullptr;

    Status strike(Turn) override { return Status::Success; }
    Status circle(Turn) override { return Status::Running; }
    void shout() override {}
    chief_ai::Band *band() override { return own_band; }
    raider_ai::Camp *camp() override { return nullptr; }
};

static void a_group_is_shared_across_schemas() {
    auto behaviour = load<raider_ai::Behaviour>("raider.aib");
    chief_ai::Band band;
    Raider raider, loner;
    raider.own_band = &band;
    band.set_since_shout(1, 1s);
    for (uint64_t seed = 0; seed < 3; seed++) raider_ai::Agent(behaviour, seed).tick(raider, 3s).value();
    raider_ai::Agent(behaviour, 0).tick(loner, 3s).value();
    CHECK(band.get_blows() == 2 && band.get_melee() == 2 && band.get_since_shout(3s) == 3);

    band.set_plan(chief_ai::Plan::Sneak);
    raider_ai::Band restored;
    restored.restore(band.save(3s), 0s).value();
    CHECK(restored.get_plan() == raider_ai::Plan::Sneak && restored.get_since_shout(1s) == 4);
}

struct Awkward : awkward_ai::Host {
    std::string heard;

    bool into() override { return true; }
    bool borrow(int32_t, awkward_ai::Result &, bool) override { return false; }
    bool near_(int32_t, int32_t, int32_t) override { return false; }
    awkward_ai::Option typeof_(aicc::Text) override { return awkward_ai::Option::Aicc; }
    Status move(Turn, awkward_ai::MoveMemory &, int32_t, int32_t, int32_t, int32_t, int32_t &out, float) override {
        return out = 5, Status::Success;
    }
    void call(int32_t) override { heard += "call; "; }
    Status halt(Turn) override { return Status::Failure; }
    void assert_() override { heard += "assert; "; }
    void finalize() override {}
    void state_entered_(bool) override { heard += "state_entered; "; }
    Status 逃跑(Turn, awkward_ai::逃跑Memory &, float) override { return heard += "逃跑; ", Status::Success; }
};

static void each_awkward_name_reaches_its_method() {
    Awkward host;
    awkward_ai::Agent agent(load<awkward_ai::Behaviour>("awkward.aib"), 0);
    CHECK(*agent.tick(host, 0s) == Status::Success && host.heard == "call; assert; state_entered; 逃跑; ");
    CHECK(agent.get_item() == 5 && agent.get_type() == awkward_ai::Option::Aicc);

    awkward_ai::Crowd crowd(load<awkward_ai::Behaviour>("awkward.aib"));
    float health = 0;
    crowd.spawn(0);
    crowd.read_生命({&health, 1});
    CHECK(health == 100);
}

#if AICC_HAS_EXCEPTIONS
template <class Exception, class Job>
static Exception thrown_by(Job job) {
    try {
        job();
    } catch (const Exception &exception) {
        return exception;
    }
    CHECK(!"nothing was thrown");
    abort();
}

static void an_exception_comes_out_when_the_tick_is_over() {
    Knight knight, other;
    other.while_chasing = [] { throw 2; };
    knight.while_chasing = [&] {
        CHECK(thrown_by<int>([&] { other.agent.tick(other, 0s).value(); }) == 2);
        throw 1;
    };
    CHECK(thrown_by<int>([&] { knight.agent.tick(knight, 0s).value(); }) == 1);

    knight.heard();
    knight.while_chasing = [] {};
    CHECK(knight.agent.tick(knight, 1s) && knight.heard() == "start 4 2; ");

    auto behaviour = load<knight_ai::Behaviour>("duel.aib");
    auto map = [](Handle) -> Handle { throw 3; };
    CHECK(thrown_by<int>([&] { behaviour.map_handles(knight.agent.save(1s), map).value(); }) == 3);
    CHECK(thrown_by<aicc::Error>([] { knight_ai::Agent().set_ammo(1); }).code() == AICC_RESULT_NULL);
}
#endif

static void an_agent_is_labelled_and_recorded() {
    Knight knight;
    knight_ai::Crowd(load<knight_ai::Behaviour>("duel.aib")).label("Guard");
    knight.agent.label("Gawain");
    knight.agent.start_recording();
    const size_t empty = knight.agent.recording().size();
    aicc::studio::update(0s);
    CHECK(!aicc::studio::is_paused() && knight.agent.tick(knight, 0s));
    const auto recording = knight.agent.recording();
    knight.agent.stop_recording();
    CHECK(knight.agent.tick(knight, 1s) && recording.size() > empty && knight.agent.recording() == recording);
    CHECK(bool(aicc::studio::open("Tourney")) == aicc_studio_is_available());
    aicc::studio::close();
}

int main(int count, char **) {
    // With an argument, it makes a mistake.
    if (count > 1) knight_ai::Agent().set_ammo(1);

    times_are_any_duration();
    every_type_crosses();
    events_arrive_in_each_way();
    values_cross_by_name();
    agents_move_and_are_freed_once();
    saves_restore_with_other_handles();
    a_watcher_brings_behaviours_and_refusals();
    a_callback_reaches_its_own_agent();
    a_crowd_ticks_with_hosts_or_pointers_to_them();
    a_library_finds_behaviours_and_takes_up_edits();
    lists_cross_and_params_are_tuned();
    the_classes_allocate_nothing_in_a_frame();
    a_group_is_shared_across_schemas();
    an_agent_is_labelled_and_recorded();
    each_awkward_name_reaches_its_method();
#if AICC_HAS_EXCEPTIONS
    an_exception_comes_out_when_the_tick_is_over();
#endif
}
