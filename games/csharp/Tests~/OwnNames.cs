// Compiles only while the names that generated code alone needs stay out of a game's sight.

using Aicc;
using Game;

namespace Game
{
    class Blackboard { }
    class Call { }
    class EventBuffer { }
    interface IEvent { }
    class Resource { }
    class Schema { }
    class Value { }
}

static class OwnNames
{
    static Status Use(Blackboard a, Call b, EventBuffer c, IEvent d, Resource e, Schema f, Value g) => Status.Success;
}
