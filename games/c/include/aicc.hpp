// The aicc runtime for C++17, over aicc.h. Use it with the header that `aicc gen cpp SCHEMA` prints.
//
// What can go wrong in a correct program, such as a damaged blob, comes back in a Result. A mistake in the program,
// such as the use of an agent that was moved from, throws an Error, or prints it and aborts where exceptions are off.

#ifndef AICC_HPP
#define AICC_HPP

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <initializer_list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "aicc.h"

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define AICC_HAS_EXCEPTIONS 1
#else
#define AICC_HAS_EXCEPTIONS 0
#endif

namespace aicc {

/** Why a call failed. `what()` is the message. */
class Error : public std::runtime_error {
public:
    /** Takes the message of this thread's latest error. */
    explicit Error(AiccResult code) : std::runtime_error(aicc_last_error()), code_(code) {}

    Error(AiccResult code, const char *message) : std::runtime_error(message), code_(code) {}

    [[nodiscard]] AiccResult code() const noexcept { return code_; }

    /** Throws it, or prints it and aborts where exceptions are off. */
    [[noreturn]] void raise() const {
#if AICC_HAS_EXCEPTIONS
        throw *this;
#else
        std::fprintf(stderr, "aicc: %s\n", what());
        std::abort();
#endif
    }

private:
    AiccResult code_;
};

/** A value or an Error, like `std::expected`. Asking for a value that it lacks raises the error. */
template <class T = std::monostate>
class [[nodiscard]] Result {
public:
    Result(T value) : held_(std::in_place_index<0>, std::move(value)) {}
    Result(Error error) : held_(std::in_place_index<1>, std::move(error)) {}

    explicit operator bool() const noexcept { return held_.index() == 0; }
    [[nodiscard]] const Error &error() const { return std::get<1>(held_); }

    T &value() & { return expect(), std::get<0>(held_); }
    const T &value() const & { return expect(), std::get<0>(held_); }
    T value() && { return std::move(value()); }

    T &operator*() & { return value(); }
    const T &operator*() const & { return value(); }
    T operator*() && { return std::move(value()); }
    T *operator->() { return &value(); }
    const T *operator->() const { return &value(); }

private:
    void expect() const {
        if (!*this) error().raise();
    }

    std::variant<T, Error> held_;
};

/** A moment on the game's clock: any `std::chrono::duration` since its start, and no bare number. Below 0 counts as 0. */
struct Time : AiccTime {
    template <class Rep, class Period>
    Time(std::chrono::duration<Rep, Period> since_start) noexcept : AiccTime{} {
        if constexpr (std::is_floating_point_v<Rep>) {
            nanoseconds = aicc_seconds(std::chrono::duration<double>(since_start).count()).nanoseconds;
        } else if (since_start.count() > 0) {
            nanoseconds = std::chrono::duration_cast<std::chrono::duration<uint64_t, std::nano>>(since_start).count();
        }
    }
};

/** The result of an action or of a tick. */
enum class Status { Success = AICC_STATUS_SUCCESS, Failure = AICC_STATUS_FAILURE, Running = AICC_STATUS_RUNNING };

/** Whether the actions that were running in a save go on with their memory, or start again. */
enum class Actions : uint32_t { Resume = AICC_ACTIONS_RESUME, Restart = AICC_ACTIONS_RESTART };

using Vec2 = AiccVec2;
using Vec3 = AiccVec3;

/** The game's id for something, or `none`, which is the default and is false. */
struct Handle {
    AiccHandle id = AICC_NONE;

    constexpr Handle() noexcept = default;
    constexpr explicit Handle(AiccHandle of) noexcept : id(of) {}

    constexpr explicit operator bool() const noexcept { return id != AICC_NONE; }
    friend constexpr bool operator==(Handle a, Handle b) noexcept { return a.id == b.id; }
    friend constexpr bool operator!=(Handle a, Handle b) noexcept { return a.id != b.id; }
};

/** UTF-8 that lasts until the callback returns, with no zero at the end. */
struct Text : std::string_view {
    /** What `aicc_text_id` gives for it: a number to look it up by. */
    uint64_t id;

    explicit Text(AiccText text) noexcept : std::string_view(text.bytes, text.length), id(text.id) {}
};

/** What a lasting action is told each time it is called. */
struct Turn {
    /** The time of the tick. */
    std::chrono::nanoseconds now;
    /** Whether the action starts with this call. */
    bool starting;

    explicit Turn(AiccTurn turn) noexcept : now(static_cast<int64_t>(turn.now.nanoseconds)), starting(turn.starting) {}
};

/** Where a query puts the items of its list. Those past `AICC_LIST_CAPACITY` are left out, and are a fault. */
template <class T>
class List {
public:
    template <class CItem>
    List(CItem *items, size_t capacity) noexcept : items_(items), capacity_(capacity) {
        static_assert(sizeof(CItem) == sizeof(T));
    }
    List(const List &) = delete;
    List &operator=(const List &) = delete;

    void push_back(T item) noexcept {
        if (size_ < capacity_) std::memcpy(static_cast<char *>(items_) + size_ * sizeof item, &item, sizeof item);
        size_++;
    }

    [[nodiscard]] size_t size() const noexcept { return size_; }

private:
    void *items_;
    size_t capacity_, size_ = 0;
};

/** Borrows a blob or a save from any container of bytes, or from `{pointer, length}`. */
struct Bytes {
    const uint8_t *data;
    size_t size;

    Bytes(const void *first, size_t length) noexcept : data(static_cast<const uint8_t *>(first)), size(length) {}

    template <class Container, class = std::enable_if_t<sizeof *std::data(std::declval<const Container &>()) == 1>>
    Bytes(const Container &bytes) noexcept : Bytes(std::data(bytes), std::size(bytes)) {}
};

/** Borrows an array from any container that has `data` and `size`, or from `{pointer, count}`. */
template <class T>
struct Span {
    T *data;
    size_t size;

    Span(T *first, size_t count) noexcept : data(first), size(count) {}

    template <class Container, class = decltype(static_cast<T *>(std::data(std::declval<Container &>())))>
    Span(Container &&items) noexcept : Span(std::data(items), std::size(items)) {}
};

/** The value of a variable or a parameter that is reached by name. A variant is the string of its name. */
struct Value : std::variant<bool, int32_t, float, Vec2, Vec3, Handle, std::string> {
    using variant::variant;
    Value(double number) : variant(static_cast<float>(number)) {}
    Value(const char *variant_name) : variant(std::string(variant_name)) {}
};

/** One of the `params` that can be tuned. */
struct Param {
    std::string name;
    Value value, default_value;
    /** The names that it can be given, if its type is an enum. */
    std::vector<std::string> variants;
    bool is_tuned;
};

/** A state that an agent is in. */
struct ActiveState {
    /** Its whole path, such as `Combat.Melee`, and that of the sibling that was active before it, if any. */
    std::string path, came_from;
    /** How long ago it was entered. */
    std::chrono::duration<double> age;
};

/** A node that is running. See `AiccNode`. */
struct RunningNode {
    std::string name, label, state;
    uint32_t depth, line;
    bool is_action;
};

/** The names of a behaviour and of its schema. See `AiccOrigin`. */
struct Origin {
    std::string behaviour, schema;
};

/** Something that a reload or a restore dropped. See `AiccLoss`. */
struct Loss {
    AiccLossKind kind;
    uint32_t times;
    std::string name;
};

/** What a reload or a restore did. */
struct Reloaded : AiccReloaded {
    std::vector<Loss> lost;
};

/** For this header and generated code. */
namespace detail {

inline void expect(AiccResult result) {
    if (result != AICC_RESULT_OK) Error(result).raise();
}

inline Result<> checked(AiccResult result) {
    if (result != AICC_RESULT_OK) return Error(result);
    return std::monostate();
}

inline std::string from_c(AiccText text) { return std::string(Text(text)); }

inline Value from_c(const AiccValue &value) {
    switch (value.type) {
    case AICC_TYPE_BOOL: return value.data.boolean != 0;
    case AICC_TYPE_INT: return value.data.integer;
    case AICC_TYPE_FLOAT: return value.data.number;
    case AICC_TYPE_VEC2: return value.data.vec2;
    case AICC_TYPE_VEC3: return value.data.vec3;
    case AICC_TYPE_HANDLE: return Handle(value.data.handle);
    default: return from_c(value.data.text);
    }
}

inline Origin from_c(const AiccOrigin &it) { return {from_c(it.behaviour), from_c(it.schema)}; }

inline ActiveState from_c(const AiccState &it) {
    return {from_c(it.path), from_c(it.came_from), std::chrono::duration<double>(it.seconds)};
}

inline RunningNode from_c(const AiccNode &it) {
    return {from_c(it.name), from_c(it.label), from_c(it.state), it.depth, it.line, it.is_action};
}

inline Param from_c(const AiccParam &it) {
    Param param{from_c(it.name), from_c(it.value), from_c(it.default_value), {}, it.is_tuned};
    for (size_t at = 0; at < it.variant_count; at++) param.variants.push_back(from_c(it.variants[at]));
    return param;
}

/** Copies of all that `list` shows to its visitor. */
template <class CItem, class CHandle, class ListItems>
auto collected(ListItems list, CHandle handle) {
    using Items = std::vector<decltype(from_c(std::declval<CItem>()))>;
    Items items;
    auto add = [](void *user, const CItem *item) noexcept { static_cast<Items *>(user)->push_back(from_c(*item)); };
    expect(list(handle, add, &items));
    return items;
}

inline std::vector<const char *> to_c(const std::vector<std::string> &paths) {
    std::vector<const char *> c_paths;
    for (const std::string &path : paths) c_paths.push_back(path.c_str());
    return c_paths;
}

inline uint32_t to_c(std::chrono::milliseconds poll) { return static_cast<uint32_t>(poll.count() > 0 ? poll.count() : 0); }

/** The result borrows the name of a variant from `value`. */
inline AiccValue to_c(const Value &value) {
    AiccValue c{};
    if (auto *it = std::get_if<bool>(&value)) c.type = AICC_TYPE_BOOL, c.data.boolean = *it;
    if (auto *it = std::get_if<int32_t>(&value)) c.type = AICC_TYPE_INT, c.data.integer = *it;
    if (auto *it = std::get_if<float>(&value)) c.type = AICC_TYPE_FLOAT, c.data.number = *it;
    if (auto *it = std::get_if<Vec2>(&value)) c.type = AICC_TYPE_VEC2, c.data.vec2 = *it;
    if (auto *it = std::get_if<Vec3>(&value)) c.type = AICC_TYPE_VEC3, c.data.vec3 = *it;
    if (auto *it = std::get_if<Handle>(&value)) c.type = AICC_TYPE_HANDLE, c.data.handle = it->id;
    if (auto *it = std::get_if<std::string>(&value)) c.type = AICC_TYPE_TEXT, c.data.text = {0, it->data(), it->size()};
    return c;
}

/** Call it right after the reload or the restore, whose losses last until this thread's next. */
inline Result<Reloaded> reloaded(AiccResult result, const AiccReloaded &counts) {
    if (result != AICC_RESULT_OK) return Error(result);
    const AiccLoss *losses = nullptr;
    size_t count = 0;
    expect(aicc_last_losses(&losses, &count));
    Reloaded report{counts, {}};
    for (const AiccLoss *it = losses; it != losses + count; it++) {
        report.lost.push_back({it->kind, it->times, from_c(it->name)});
    }
    return report;
}

inline Result<std::optional<Reloaded>> reloaded_if(bool is_reloaded, AiccResult result, const AiccReloaded &counts) {
    if (result != AICC_RESULT_OK) return Error(result);
    return is_reloaded ? std::optional(*reloaded(result, counts)) : std::nullopt;
}

/** Calls `write` twice: to learn the length, and to fill the buffer. */
template <class Write, class... Arguments>
std::vector<uint8_t> written(Write write, Arguments... arguments) {
    size_t length = 0;
    AiccResult measured = write(arguments..., nullptr, 0, &length);
    if (measured != AICC_RESULT_TOO_SMALL) expect(measured);
    std::vector<uint8_t> bytes(length);
    expect(write(arguments..., bytes.data(), length, &length));
    return bytes;
}

#if AICC_HAS_EXCEPTIONS
/** Where this thread's innermost call into the library keeps the first exception of its callbacks. */
inline thread_local std::exception_ptr *first_exception = nullptr;

/** Runs the game's code inside a callback, and says whether it returned. No exception may unwind the library. */
template <class Job>
bool catching(Job job) noexcept {
    try {
        return job();
    } catch (...) {
        if (!*first_exception) *first_exception = std::current_exception();
        return false;
    }
}

/** Makes a call into the library, and then throws the first exception that its callbacks caught. */
template <class Call>
AiccResult rethrowing(Call call) {
    std::exception_ptr thrown, *outer = std::exchange(first_exception, &thrown);
    AiccResult result = call();
    first_exception = outer;
    if (thrown) std::rethrow_exception(thrown);
    return result;
}
#else
template <class Job>
bool catching(Job job) {
    return job();
}

template <class Call>
AiccResult rethrowing(Call call) {
    return call();
}
#endif

/** `host`, with no way out of `dispatch` for an exception. */
template <bool (*dispatch)(const AiccHost *, AiccCall *)>
AiccHost guarded(AiccHost host) noexcept {
    host.dispatch = [](const AiccHost *self, AiccCall *call) { return catching([=] { return dispatch(self, call); }); };
    return host;
}

template <class Schema, class Call>
AiccResult with_host(typename Schema::Host &host, Call call) {
    const AiccHost c_host = Schema::bind(host);
    return rethrowing([&] { return call(&c_host); });
}

/** Names an object of the library, or is empty. */
template <class CHandle>
class HandleRef {
public:
    HandleRef() noexcept = default;
    explicit HandleRef(CHandle of) noexcept : handle_(of) {}

    /** Whether it is not empty. */
    explicit operator bool() const noexcept { return handle_.id != 0; }

    /** For the functions of aicc.h. It keeps its owner. */
    [[nodiscard]] CHandle handle() const noexcept { return handle_; }

protected:
    CHandle handle_{};
};

/** Owns an object of the library. It can be moved, which leaves it empty, and not copied. */
template <class CHandle, AiccResult (*release)(CHandle), class Ref = HandleRef<CHandle>>
class UniqueHandle : public Ref {
public:
    UniqueHandle() noexcept = default;
    /** Takes over a handle from the C library. */
    explicit UniqueHandle(CHandle owned) noexcept : Ref(owned) {}
    UniqueHandle(UniqueHandle &&other) noexcept : Ref(std::exchange(other.handle_, {})) {}
    UniqueHandle &operator=(UniqueHandle &&other) noexcept {
        release(std::exchange(this->handle_, std::exchange(other.handle_, {})));
        return *this;
    }
    ~UniqueHandle() { release(this->handle_); }
};

/** Owns what `make` writes to its last parameter. */
template <class Owner, class Make, class... Arguments>
Result<Owner> made(Make make, Arguments... arguments) {
    decltype(Owner().handle()) handle{};
    if (auto code = make(arguments..., &handle)) return Error(code);
    return Owner(handle);
}

} // namespace detail

/** Tells which behaviour and schema a save or a blob is of. */
inline Result<Origin> origin(Bytes bytes) {
    AiccOrigin found;
    if (auto code = aicc_origin(bytes.data, bytes.size, &found)) return Error(code);
    return detail::from_c(found);
}

/** The link that lets `aicc studio` attach to all agents and crowds of the process. See `aicc_studio_open`. */
namespace studio {

/** Lists the game under this UTF-8 name. It is an error unless this is the studio's build of the library. */
inline Result<> open(const char *name) { return detail::checked(aicc_studio_open(name)); }

/** Call it once a frame, also while the game is paused, and not from a host. With no link open, it does nothing. */
inline void update(Time now) { detail::expect(aicc_studio_update(now)); }

/** If so, hold the game's clock and tick nothing. */
[[nodiscard]] inline bool is_paused() noexcept { return aicc_studio_is_paused(); }

/** Takes the game off the studio's list. */
inline void close() { detail::expect(aicc_studio_close()); }

} // namespace studio

/** The behaviours in some folders of blobs, by name and for any schema. `Behaviour::find` gives one. */
class Library : public detail::UniqueHandle<AiccLibrary, aicc_library_free> {
public:
    using UniqueHandle::UniqueHandle;

    /** The paths are UTF-8. A later folder's behaviour replaces an earlier one of the same name, as a mod's does. */
    static Result<Library> load(const std::vector<std::string> &folders) {
        return detail::made<Library>(aicc_library_load, detail::to_c(folders).data(), folders.size());
    }

    /** Loads the folders, and then watches them on a thread of its own. Give `poll` for a network drive. */
    static Result<Library> watch(const std::vector<std::string> &folders, std::chrono::milliseconds poll = {}) {
        return detail::made<Library>(aicc_library_watch, detail::to_c(folders).data(), folders.size(), detail::to_c(poll));
    }

    /** Takes up edits for `reload_latest`, between ticks. It is true if anything may have changed, and on the first call. */
    bool refresh() {
        bool is_changed = false;
        detail::expect(aicc_library_refresh(handle_, &is_changed));
        return is_changed;
    }

    /** In the order of their names. */
    [[nodiscard]] std::vector<Origin> behaviours() const {
        return detail::collected<AiccOrigin>(aicc_library_behaviours, handle_);
    }

    /** A message for each file that is not what runs, such as one that is damaged or was deleted. */
    [[nodiscard]] std::vector<std::string> problems() const {
        return detail::collected<AiccText>(aicc_library_problems, handle_);
    }
};

/** A loaded tree or graph. Its agents keep it alive, so it may be destroyed before them. */
template <class Schema>
class BasicBehaviour : public detail::UniqueHandle<AiccBehaviour, aicc_behaviour_free> {
public:
    using UniqueHandle::UniqueHandle;

    /** Verifies a blob, copies it and links it to the schema. */
    static Result<BasicBehaviour> load(Bytes blob) {
        const Bytes schema = Schema::bytes();
        return detail::made<BasicBehaviour>(aicc_behaviour_load, schema.data, schema.size, blob.data, blob.size);
    }

    /** The latest good version of a library's behaviour. Its name is its path in its folder, such as `cave/bat`. */
    static Result<BasicBehaviour> find(const Library &library, const char *name) {
        const Bytes schema = Schema::bytes();
        return detail::made<BasicBehaviour>(aicc_library_behaviour, library.handle(), schema.data, schema.size, name);
    }

    /** The behaviour of a library that the save of an agent or a crowd names, to restore that into. */
    static Result<BasicBehaviour> find_saved(const Library &library, Bytes save) {
        const Bytes schema = Schema::bytes();
        return detail::made<BasicBehaviour>(
            aicc_library_behaviour_of_save, library.handle(), schema.data, schema.size, save.data, save.size);
    }

    /** A copy of the save of an agent, a crowd or a group, with each handle but `none` replaced by `Handle map(Handle)`. */
    template <class Map>
    Result<std::vector<uint8_t>> map_handles(Bytes save, Map map) const {
        std::vector<uint8_t> mapped(save.data, save.data + save.size);
        auto map_id = [](void *user, AiccHandle id) {
            detail::catching([&] { return id = Handle((*static_cast<Map *>(user))(Handle(id))).id, true; });
            return id;
        };
        auto call = [&] { return aicc_map_handles(handle_, mapped.data(), mapped.size(), map_id, &map); };
        if (auto code = detail::rethrowing(call)) return Error(code);
        return mapped;
    }
};

/** Loads blobs whenever they change, on a thread of its own. */
template <class Schema>
class BasicWatcher : public detail::UniqueHandle<AiccWatcher, aicc_watcher_free> {
public:
    using UniqueHandle::UniqueHandle;

    /** What came of loading one watched file. */
    struct News {
        /** The file's position among the paths. */
        size_t index;
        /** What to reload agents onto, or why the file was refused. */
        Result<BasicBehaviour<Schema>> behaviour;
    };

    /** The first news tells how the files at these UTF-8 paths stand now. Give `poll` for a network drive. */
    static Result<BasicWatcher> start(const std::vector<std::string> &paths, std::chrono::milliseconds poll = {}) {
        const Bytes schema = Schema::bytes();
        return detail::made<BasicWatcher>(
            aicc_watcher_start, schema.data, schema.size, detail::to_c(paths).data(), paths.size(), detail::to_c(poll));
    }

    /** Takes the oldest news, without waiting. Call it each frame until there is none. */
    [[nodiscard]] std::optional<News> news() {
        AiccNews found{};
        AiccResult code = aicc_watcher_news(handle_, &found);
        if (!found.any) return detail::expect(code), std::nullopt;
        if (code != AICC_RESULT_OK) return News{found.index, Error(code)};
        return News{found.index, BasicBehaviour<Schema>(found.behaviour)};
    }
};

/** The variables and tokens that some agents share. `layout` is the same in each schema that has the group. */
template <uint64_t layout>
class BasicGroup : public detail::UniqueHandle<AiccGroup, aicc_group_free> {
public:
    [[nodiscard]] std::vector<uint8_t> save(Time now) const { return detail::written(aicc_group_save, handle_, now); }

    /** Becomes the saved group, under the clock of `now`. */
    Result<Reloaded> restore(Bytes bytes, Time now) {
        AiccReloaded counts{};
        return detail::reloaded(aicc_group_restore(handle_, bytes.data, bytes.size, now, &counts), counts);
    }

protected:
    explicit BasicGroup(AiccResult (*make)(AiccGroup *)) { detail::expect(make(&handle_)); }
};

/** An agent that something else owns: a member of a crowd, or an `Agent`. Any use after that is gone is an Error. */
template <class Schema>
class BasicAgentRef : public detail::HandleRef<AiccAgent> {
public:
    using HandleRef::HandleRef;

    /** Keeps an event for the next tick, ahead of those that `tick` is given. It is in the save. */
    void send(const typename Schema::Event &event) {
        detail::expect(aicc_agent_send(handle_, Schema::id, event.values, std::size(event.values)));
    }

    /** Halts its actions and leaves its states. Its next tick starts afresh, with its variables kept. */
    void stop(typename Schema::Host &host, Time now) {
        detail::expect(detail::with_host<Schema>(host, [&](const AiccHost *c_host) {
            return aicc_agent_stop(handle_, c_host, now);
        }));
    }

    /** All of the agent, in a form that survives edits of the behaviour and the game. */
    [[nodiscard]] std::vector<uint8_t> save(Time now) const { return detail::written(aicc_agent_save, handle_, now); }

    /** Whether the state with this whole path, such as `Combat.Melee`, is active. */
    [[nodiscard]] bool is_in(const char *path) const {
        bool is_active = false;
        detail::expect(aicc_agent_is_in(handle_, path, &is_active));
        return is_active;
    }

    /** Parents come first, and layers in order. */
    [[nodiscard]] std::vector<ActiveState> active_states(Time now) const {
        auto visit_states = [&](AiccAgent agent, void (*visit)(void *, const AiccState *), void *user) {
            return aicc_agent_states(agent, now, visit, user);
        };
        return detail::collected<AiccState>(visit_states, handle_);
    }

    /** In the order of the file. */
    [[nodiscard]] std::vector<RunningNode> running_nodes() const {
        return detail::collected<AiccNode>(aicc_agent_running_nodes, handle_);
    }

    /** Reads a variable of the blackboard or of the behaviour's `vars` by name. */
    Result<Value> get(const char *name, Time now) const {
        AiccValue value;
        if (auto code = aicc_agent_get(handle_, name, now, &value)) return Error(code);
        return detail::from_c(value);
    }

    /** Writes a variable of the blackboard or of the behaviour's `vars` by name. A `Timer` goes on from `now`. */
    Result<> set(const char *name, const Value &value, Time now) {
        const AiccValue c_value = detail::to_c(value);
        return detail::checked(aicc_agent_set(handle_, name, now, &c_value));
    }

    /** Overrides one of the behaviour's `params` for this agent, from now on and through edits and saves. */
    Result<> tune(const char *name, const Value &value) {
        const AiccValue c_value = detail::to_c(value);
        return detail::checked(aicc_agent_tune(handle_, name, &c_value));
    }

    /** Takes `tune` back, so that the parameter follows the file again. */
    Result<> untune(const char *name) { return detail::checked(aicc_agent_untune(handle_, name)); }

    /** What can be tuned, in the order of the file. */
    [[nodiscard]] std::vector<Param> params() const { return detail::collected<AiccParam>(aicc_agent_params, handle_); }

    /** Gives it the UTF-8 name that the studio lists it by. */
    void label(const char *text) { detail::expect(aicc_agent_label(handle_, text)); }

    /** Keeps its latest ticks from now on, within so many bytes, in place of its earlier recording. */
    void start_recording(size_t bytes = size_t{1} << 20) { detail::expect(aicc_agent_start_recording(handle_, bytes)); }

    /** Records no more ticks, and keeps those so far. */
    void stop_recording() { detail::expect(aicc_agent_stop_recording(handle_)); }

    /** The contents of an `.air` file, for `aicc view` and `aicc run`. A recording that is under way goes on. */
    [[nodiscard]] std::vector<uint8_t> recording() const { return detail::written(aicc_agent_recording, handle_); }
};

/**
 * One character that runs a behaviour. Destroying it halts nothing, so `stop` it first if its actions must be told.
 *
 * If the host throws, that call counts as false, zero or Failure and the work goes on to its end. Then the first
 * exception is thrown again, and the agent stays usable.
 */
template <class Schema>
class BasicAgent : public detail::UniqueHandle<AiccAgent, aicc_agent_free, typename Schema::AgentRef> {
    using Owner = detail::UniqueHandle<AiccAgent, aicc_agent_free, typename Schema::AgentRef>;
    using Host = typename Schema::Host;
    using Event = typename Schema::Event;
    using Owner::handle_;

public:
    using Owner::Owner;

    /** Its random numbers follow from `seed`. */
    BasicAgent(const BasicBehaviour<Schema> &behaviour, uint64_t seed) {
        detail::expect(aicc_agent_spawn(behaviour.handle(), seed, &handle_));
    }

    /** Runs one tick. After an error, such as a graph that did not settle, the agent stays usable. */
    Result<Status> tick(Host &host, Time now, std::initializer_list<Event> events = {}) {
        return tick(host, now, events.begin(), events.size());
    }

    Result<Status> tick(Host &host, Time now, const std::vector<Event> &events) {
        return tick(host, now, events.data(), events.size());
    }

    Result<Status> tick(Host &host, Time now, const Event *events, size_t count) {
        const AiccValue *values = count ? events->values : nullptr;
        const size_t width = sizeof(Event) / sizeof(AiccValue);
        AiccStatus status;
        AiccResult code = detail::with_host<Schema>(host, [&](const AiccHost *c_host) {
            return aicc_agent_tick(handle_, c_host, now, values, count * width, &status);
        });
        if (code != AICC_RESULT_OK) return Error(code);
        return static_cast<Status>(status);
    }

    /** Runs the hooks that its active states have for a phase. */
    Result<> run_phase(Host &host, Time now, typename Schema::Phase phase) {
        return detail::checked(detail::with_host<Schema>(host, [&](const AiccHost *c_host) {
            return aicc_agent_phase(handle_, c_host, now, static_cast<uint32_t>(phase));
        }));
    }

    /** Moves it onto an edited behaviour. It goes on wherever that allows, and what is gone is halted or left. */
    Result<Reloaded> reload(const BasicBehaviour<Schema> &edited, Host &host, Time now) {
        AiccReloaded counts{};
        AiccResult code = detail::with_host<Schema>(host, [&](const AiccHost *c_host) {
            return aicc_agent_reload(handle_, edited.handle(), c_host, now, &counts);
        });
        return detail::reloaded(code, counts);
    }

    /** Reloads it if its `Library` has a newer version of its behaviour. If not, this is cheap and gives no report. */
    Result<std::optional<Reloaded>> reload_latest(Host &host, Time now) {
        AiccReloaded counts{};
        bool is_reloaded = false;
        AiccResult code = detail::with_host<Schema>(host, [&](const AiccHost *c_host) {
            return aicc_agent_reload_latest(handle_, c_host, now, &is_reloaded, &counts);
        });
        return detail::reloaded_if(is_reloaded, code, counts);
    }

    /** Becomes the saved agent, under its present behaviour and the clock of `now`. What it was doing is not halted. */
    Result<Reloaded> restore(Bytes bytes, Actions actions, Host &host, Time now) {
        AiccReloaded counts{};
        AiccResult code = detail::with_host<Schema>(host, [&](const AiccHost *c_host) {
            const auto c_actions = static_cast<uint32_t>(actions);
            return aicc_agent_restore(handle_, bytes.data, bytes.size, c_actions, c_host, now, &counts);
        });
        return detail::reloaded(code, counts);
    }
};

/**
 * Many agents of one behaviour, which tick together. Each member has an index, which goes to a later one once it is removed.
 *
 * `hosts` is any container whose element at an index is that member's host, or a pointer to it, which for a gap may be null.
 * The crowd keeps none of them. Exceptions from hosts are as for an agent.
 */
template <class Schema>
class BasicCrowd : public detail::UniqueHandle<AiccCrowd, aicc_crowd_free> {
    using Host = typename Schema::Host;
    using AgentRef = typename Schema::AgentRef;

public:
    BasicCrowd() noexcept = default;

    /** It has nobody in it. */
    explicit BasicCrowd(const BasicBehaviour<Schema> &behaviour) : arrays_(std::make_shared<Arrays>()) {
        detail::expect(aicc_crowd_new(behaviour.handle(), &handle_));
    }

    /** Adds a member, whose random numbers follow from `seed`, and gives its index. Not from the crowd's own hosts. */
    size_t spawn(uint64_t seed) {
        AiccAgent member{};
        size_t index = 0;
        detail::expect(aicc_crowd_spawn(handle_, seed, &member, &index));
        if (index >= index_bound()) arrays_->members.resize(index + 1);
        arrays_->members[index] = member;
        forget_leavers();
        return index;
    }

    /** It halts nothing, so `stop` the member first if its actions must be told. A gap is no error. */
    void remove(size_t index) {
        if (AgentRef member = (*this)[index]) {
            detail::expect(aicc_agent_free(member.handle()));
            arrays_->leaving.push_back(index);
        }
    }

    /** The member at an index. It is false for a gap. */
    [[nodiscard]] AgentRef operator[](size_t index) const {
        if (index >= index_bound()) return AgentRef();
        forget_leavers();
        return AgentRef(arrays_->members[index]);
    }

    /** How many members there are. */
    [[nodiscard]] size_t size() const {
        size_t count = 0;
        detail::expect(aicc_crowd_size(handle_, &count, nullptr));
        return count;
    }

    /** One more than the highest index so far, which is the length that hosts and columns need. */
    [[nodiscard]] size_t index_bound() const noexcept { return arrays_ ? arrays_->members.size() : 0; }

    /** The studio lists a member without a label of its own by this UTF-8 name and its index. */
    void label(const char *text) { detail::expect(aicc_crowd_label(handle_, text)); }

    /** Keeps an event for the next tick of every member. */
    void broadcast(const typename Schema::Event &event) {
        detail::expect(aicc_crowd_broadcast(handle_, Schema::id, event.values, std::size(event.values)));
    }

    /** Runs one tick of every member. One that has no host is skipped, and is a fault. */
    template <class Hosts>
    Result<> tick(Hosts &&hosts, Time now) {
        return detail::checked(with_hosts(hosts, [&](const AiccHost *c_hosts, size_t count) {
            return aicc_crowd_tick(handle_, c_hosts, count, now);
        }));
    }

    /** Ticks only the members whose entry is true. The others keep their events, and their timers run on. */
    template <class Hosts>
    Result<> tick_where(Hosts &&hosts, Time now, Span<const bool> is_due) {
        if (is_due.size < index_bound()) Error(AICC_RESULT_TOO_SMALL, "`is_due` is shorter than `index_bound()`").raise();
        return detail::checked(with_hosts(hosts, [&](const AiccHost *c_hosts, size_t count) {
            const size_t shorter = count < is_due.size ? count : is_due.size;
            return aicc_crowd_tick_where(handle_, c_hosts, is_due.data, shorter, now);
        }));
    }

    template <class Hosts>
    Result<> run_phase(Hosts &&hosts, Time now, typename Schema::Phase phase) {
        return detail::checked(with_hosts(hosts, [&](const AiccHost *c_hosts, size_t count) {
            return aicc_crowd_phase(handle_, c_hosts, count, now, static_cast<uint32_t>(phase));
        }));
    }

    /** Writes the result of each member's last tick at its index. */
    void statuses(Span<Status> results) const {
        detail::expect(aicc_crowd_statuses(handle_, reinterpret_cast<AiccStatus *>(results.data), results.size));
    }

    /** Moves all members onto an edited behaviour, or none if one has no host. The report has the sums. */
    template <class Hosts>
    Result<Reloaded> reload(const BasicBehaviour<Schema> &edited, Hosts &&hosts, Time now) {
        AiccReloaded counts{};
        AiccResult code = with_hosts(hosts, [&](const AiccHost *c_hosts, size_t count) {
            return aicc_crowd_reload(handle_, edited.handle(), c_hosts, count, now, &counts);
        });
        return detail::reloaded(code, counts);
    }

    /** Reloads it if its `Library` has a newer version of its behaviour, and gives no report if not. */
    template <class Hosts>
    Result<std::optional<Reloaded>> reload_latest(Hosts &&hosts, Time now) {
        AiccReloaded counts{};
        bool is_reloaded = false;
        AiccResult code = with_hosts(hosts, [&](const AiccHost *c_hosts, size_t count) {
            return aicc_crowd_reload_latest(handle_, c_hosts, count, now, &is_reloaded, &counts);
        });
        return detail::reloaded_if(is_reloaded, code, counts);
    }

    [[nodiscard]] std::vector<uint8_t> save(Time now) const { return detail::written(aicc_crowd_save, handle_, now); }

    /** Becomes the saved crowd, whose members have their indices again. Every `AgentRef` into it is stale then. */
    template <class Hosts>
    Result<Reloaded> restore(Bytes bytes, Actions actions, Hosts &&hosts, Time now) {
        AiccReloaded counts{};
        AiccResult code = with_hosts(hosts, [&, crowd = handle_, arrays = arrays_](const AiccHost *c_hosts, size_t count) {
            AiccResult restored = aicc_crowd_restore(
                crowd, bytes.data, bytes.size, static_cast<uint32_t>(actions), c_hosts, count, now, &counts);
            if (size_t bound = 0; aicc_crowd_size(crowd, nullptr, &bound) == AICC_RESULT_OK) {
                arrays->members.resize(bound);
                for (size_t index = 0; index < bound; index++) aicc_crowd_member(crowd, index, &arrays->members[index]);
            }
            return restored;
        });
        return detail::reloaded(code, counts);
    }

private:
    /** A call holds a share of these, since a host may destroy the crowd. */
    struct Arrays {
        /** The library cannot look a member up while the crowd ticks, and a host may want to. */
        std::vector<AiccAgent> members;
        /** The indices of those that were removed. They stay for as long as a call of the crowd is under way. */
        std::vector<size_t> leaving;
        /** Kept for its memory. */
        std::vector<AiccHost> hosts;
    };

    void forget_leavers() const {
        for (auto &leaving = arrays_->leaving; !leaving.empty(); leaving.pop_back()) {
            const size_t index = leaving.back();
            if (index < index_bound() && aicc_crowd_member(handle_, index, &arrays_->members[index]) != AICC_RESULT_OK) return;
        }
    }

    template <class Hosts, class Call>
    AiccResult with_hosts(Hosts &hosts, Call call) {
        const auto arrays = arrays_ ? arrays_ : std::make_shared<Arrays>();
        // It is taken out, since a host may call the crowd again.
        std::vector<AiccHost> bound = std::move(arrays->hosts);
        bound.resize(std::size(hosts));
        AiccHost *next = bound.data();
        for (auto &host : hosts) {
            if constexpr (std::is_convertible_v<decltype(host), Host &>) *next++ = Schema::bind(host);
            else *next++ = host ? Schema::bind(*host) : AiccHost{};
        }
        AiccResult code = detail::rethrowing([&] { return call(bound.data(), bound.size()); });
        arrays->hosts = std::move(bound);
        return code;
    }

    std::shared_ptr<Arrays> arrays_;
};

} // namespace aicc

#endif
