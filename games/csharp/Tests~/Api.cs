// Each part of the wrapper, and each way of using it wrongly.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Threading;
using Aicc;

internal sealed partial class Api
{
    private readonly Knight knight = new Knight();
    private readonly KnightAi.Agent agent = Spawn("duel.aib");

    public static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        new Api().EveryTypeCrosses();
        new Api().EventsBringDataAndStatesCanBeRead();
        new Api().SentEventsWaitInASaveWhoseHandlesAreMapped();
        new Api().SavesRestoreAndBadOnesChangeNothing();
        new Api().AnExceptionIsReportedAfterTheTick();
        new Api().RunningNodesCanBeListed();
        new Api().EveryCallSeesTheSameVariables();
        new Api().MisuseThrows();
        new Api().AWatchedBlobReloadsAndAFaultIsReported();
        ListsCrossWithoutGarbageAndALongOneIsAFault();
        ParamsAndVarsGoByName();
        AGroupIsSharedAndSaved();
        AnActionGetsTheTimeSinceTheLastTick();
        TestReentry();
        TestCrowds();
        TestLibraries();
        TestRecordings();
        new Api().TicksMakeNoGarbage();
    }

    private static void AGroupIsSharedAndSaved()
    {
        AiccBehaviour behaviour = RaiderAi.Load(File.ReadAllBytes("raider.aib"));
        var band = new RaiderAi.Band { Plan = RaiderAi.Plan.Sneak };
        var raider = new Raider { Band = band };
        for (int count = 0; count < 5; count++) new RaiderAi.Agent(behaviour).Tick(raider, 0);
        Expect($"{raider.Shouts} {raider.Strikes} {raider.Circles}", "1 2 2");

        var restored = new RaiderAi.Band();
        restored.Restore(band.Save(0.25), 100);
        Expect($"{restored.Plan} {restored.Blows} {restored.Melee} {restored.SinceShout(100)}", "Sneak 2 2 0.25");
    }

    private static ScoutAi.Agent SpawnScout()
    {
        using (AiccBehaviour behaviour = ScoutAi.Load(File.ReadAllBytes("scouting.aib")))
            return new ScoutAi.Agent(behaviour);
    }

    private static void ParamsAndVarsGoByName()
    {
        ScoutAi.Agent agent = SpawnScout();
        agent.Tune("radius", 5);
        agent.Tune("manner", ScoutAi.Gait.Run);
        agent.Set("rounds", 40, 0);
        agent.Tick(new Scout(), 0);
        Expect(agent.Blackboard.Cover, new Handle(9));
        Expect(agent.Get("gait", 0), "Walk");
        Expect(agent.Get("rounds", 0), 41);

        agent.Untune("manner");
        Param radius = agent.GetParams()[0], manner = agent.GetParams()[1];
        Expect($"{radius.Name} {radius.Value} {radius.Default} {radius.IsTuned}", "radius 5 3 True");
        Expect($"{manner.Value} {manner.IsTuned} {string.Join(",", manner.Variants)}", "Walk False Walk,Sneak,Run");

        Refused(() => agent.Tune("manner", "Fly"), Result.WrongValue, "`manner`");
        Refused(() => agent.Tune("manner", ""), Result.WrongValue, "`manner`");
        Refused(() => agent.Tune("radius", new object()), Result.WrongValue, "`radius`");
        Refused(() => agent.Untune("rounds"), Result.Unknown, "`rounds`");
    }

    private static void ListsCrossWithoutGarbageAndALongOneIsAFault()
    {
        var scout = new Scout();
        ScoutAi.Agent agent = SpawnScout();
        Expect(agent.Tick(scout, 0), Status.Success);
        Expect(agent.Blackboard.Cover, new Handle(5));
        Expect(agent.Blackboard.Spot.Z, 3f);
        Expect(agent.Blackboard.Gait, ScoutAi.Gait.Run);
        Expect(agent.Blackboard.OpenDoors, 2);

        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int tick = 0; tick < 100; tick++) agent.Tick(scout, 0);
        Expect(GC.GetAllocatedBytesForCurrentThread() - before, 0L);

        scout.Density = 100;
        Refused(() => agent.Tick(scout, 0), Result.Fault, "more than 256 items");
        Expect(agent.Blackboard.Cover, new Handle(255));
    }

    private static KnightAi.Event Hit => KnightAi.Event.Hit(30, new Vec3(7, 8, 9), new Handle(0), KnightAi.Stance.Stand);

    private static KnightAi.Agent Spawn(string blob)
    {
        using (AiccBehaviour behaviour = KnightAi.Load(File.ReadAllBytes(blob)))
            return new KnightAi.Agent(behaviour);
    }

    private static void Expect<T>(T found, T expected)
    {
        if (!Equals(found, expected)) throw new Exception($"expected {expected}, but found {found}");
    }

    private static T Thrown<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T exception) { return exception; }
        throw new Exception("expected a " + typeof(T).Name);
    }

    private static AiccException Refused(Action action, Result result, string words)
    {
        var exception = Thrown<AiccException>(action);
        if (exception.Result != result || !exception.Message.Contains(words))
            throw new Exception("wrong refusal", exception);
        return exception;
    }

    private void EveryTypeCrosses()
    {
        KnightAi.Blackboard blackboard = agent.Blackboard;
        Expect(blackboard.Target, Handle.None);
        Expect(blackboard.Stance, KnightAi.Stance.Crouch);
        blackboard.Alert = true;
        blackboard.Ammo = -7;
        blackboard.Health = 12.5f;
        blackboard.Heading = new Vec2(1, 2);
        blackboard.Position = new Vec3(3, 4, 5);
        blackboard.Stance = KnightAi.Stance.Stand;
        Expect(agent.Tick(knight, 0), Status.Running);
        Expect(knight.Heard(), "report True -7 12.5 2 5 1099511627776 Stand; start chase 1.5 4 Prone at 0");
        for (int tick = 1; tick < 4; tick++) agent.Tick(knight, tick / 10.0);
        agent.RunPhase(knight, 0.3, KnightAi.Phase.Late);
        Expect(knight.Heard().EndsWith("resume chase 1.5 1 Crouch at 0.3; play Dust"), true);
        Expect(blackboard.Ammo, -1);
        Expect(blackboard.Position, new Vec3(3, 4, 5));
    }

    private void EventsBringDataAndStatesCanBeRead()
    {
        var states = new List<ActiveState>();
        agent.Tick(knight, 0);
        knight.Heard();
        agent.Tick(knight, 0.1, new[] { KnightAi.Event.Cried, default(KnightAi.Event), Hit });
        Expect(knight.Heard(), "halt chase 3 1.5; report True 30 0 0 9 0 Stand; raised Cried");
        agent.GetActiveStates(0.3, states);
        Expect(
            string.Join("; ", states.ConvertAll(state => $"{state.Path} {state.Seconds} after {state.CameFrom}")),
            "Combat 0.3 after Watch; Combat.Hurt 0.2 after Combat.Chase");
        Expect(agent.IsIn("Combat.Hurt"), true);
        Expect(agent.IsIn("Combat.Chase"), false);
    }

    private void SentEventsWaitInASaveWhoseHandlesAreMapped()
    {
        agent.Tick(knight, 0);
        agent.Send(Hit);
        AiccBehaviour behaviour = KnightAi.Load(File.ReadAllBytes("duel.aib"));
        byte[] save = behaviour.MapHandles(agent.Save(0), old => new Handle(old.Id + 5));
        Func<Handle, Handle> failing = old => { throw new KeyNotFoundException("gone"); };
        Refused(() => behaviour.MapHandles(save, failing), Result.Callback, "gone");
        var restored = new KnightAi.Agent(behaviour);
        restored.Restore(save, Actions.Resume, knight, 0);
        knight.Heard();
        restored.Tick(knight, 0.1);
        Expect(knight.Heard(), "halt chase 3 1.5; report True 30 0 0 9 5 Stand; raised Cried");
    }

    private void SavesRestoreAndBadOnesChangeNothing()
    {
        agent.Tick(knight, 0);
        byte[] save = agent.Save(0);
        Expect(Origin.Of(save).Behaviour + " " + Origin.Of(save).Schema, "duel knight");
        agent.Stop(knight, 0);
        knight.Heard();
        Expect(agent.Restore(save, Actions.Resume, knight, 90).StatesKept, 2);
        save[save.Length - 1] ^= 1;
        Refused(() => agent.Restore(save, Actions.Restart, knight, 90), Result.BadData, "damaged");
        agent.Tick(knight, 91);
        Expect(knight.Heard(), "resume chase 1.5 3 Crouch at 91");
    }

    private void AnExceptionIsReportedAfterTheTick()
    {
        var mishap = new InvalidOperationException();
        knight.OnReport = () => { throw mishap; };
        Expect<Exception>(Refused(() => agent.Tick(knight, 0), Result.Callback, "`report`").InnerException, mishap);
        agent.Tick(knight, 1);
        Expect(knight.Heard(), "start chase 1.5 4 Prone at 0; resume chase 1.5 3 Crouch at 1");
    }

    private void RunningNodesCanBeListed()
    {
        var nodes = new List<RunningNode>();
        agent.Tick(knight, 0);
        agent.GetRunningNodes(nodes);
        Expect(
            string.Join("; ", nodes.ConvertAll(node => $"{node.Name} {node.IsAction} {node.Depth} {node.Line} in {node.State}")),
            "Steps False 0 11 in Combat.Chase; chase True 1 11 in Combat.Chase");
    }

    private void EveryCallSeesTheSameVariables()
    {
        var far = new Handle(0x8000000180000002);
        agent.Blackboard.Target = far;
        agent.Blackboard.Heading = new Vec2(-1, 2);
        Expect(agent.Get("target", 0), far);
        agent.Set("ammo", -8, 0);
        Expect(agent.Blackboard.Ammo, -8);
        agent.Blackboard.Health = 1;
        byte[] save = agent.Save(0);
        agent.Blackboard.Health = 2;
        Refused(() => agent.Restore(new byte[0], Actions.Resume, knight, 0), Result.BadData, "truncated");
        Expect(agent.Blackboard.Health, 2f);
        agent.Restore(save, Actions.Resume, knight, 0);
        Expect(agent.Blackboard.Health, 1f);
        agent.Blackboard.Alert = true;
        agent.Stop(knight, 0);
        agent.RunPhase(knight, 0, KnightAi.Phase.Late);
        agent.Reload(KnightAi.Load(File.ReadAllBytes("duel.aib")), knight, 0);
        KnightAi.Blackboard blackboard = agent.Blackboard;
        Expect($"{blackboard.Alert} {blackboard.Heading.X} {blackboard.Target}", "True -1 " + far);
    }

    private sealed class Walker : WalkerAi.IHost
    {
        public float Way;
        public int Calls;

        public Status Walk(Turn turn, float speed, float dt) { Way += speed * dt; Calls++; return Status.Running; }
        public void HaltWalk() { }
    }

    private static void AnActionGetsTheTimeSinceTheLastTick()
    {
        var walker = new Walker();
        var nodes = new List<RunningNode>();
        var agent = new WalkerAi.Agent(WalkerAi.Load(File.ReadAllBytes("walking.aib")));
        foreach (double now in new[] { 10, 10.25, 10.75 }) agent.Tick(walker, now);
        agent.GetRunningNodes(nodes);
        Expect($"{walker.Way} {nodes[0].Label}", "3 stroll");
    }

    private void MisuseThrows()
    {
        byte[] goblinBlob = File.ReadAllBytes("goblin.aib");
        AiccBehaviour goblin = GoblinAi.Load(goblinBlob);
        Refused(() => KnightAi.Load(goblinBlob), Result.Mismatch, "the action `flee`");
        Refused(() => KnightAi.Load(new byte[0]), Result.BadData, "truncated");
        Refused(() => new KnightAi.Agent(goblin), Result.WrongSchema, "another schema");
        Refused(() => agent.Reload(goblin, knight, 0), Result.WrongSchema, "another schema");
        Refused(() => agent.Blackboard.Stance = (KnightAi.Stance)(-1), Result.WrongValue, "a variant of Stance");
        Expect(agent.Blackboard.Stance, KnightAi.Stance.Crouch);
        Thrown<ArgumentNullException>(() => agent.Tick(null, 0));
        goblin.Dispose();
        Thrown<ObjectDisposedException>(() => new GoblinAi.Agent(goblin));
        agent.Dispose();
        agent.Dispose();
        Thrown<ObjectDisposedException>(() => agent.Tick(knight, 0));
        Thrown<ObjectDisposedException>(() => agent.Blackboard.Ammo++);
    }

    private static News Await(Watcher watcher)
    {
        News news = default(News);
        Expect(SpinWait.SpinUntil(() => watcher.TryGetNews(out news), 60000), true);
        return news;
    }

    private void AWatchedBlobReloadsAndAFaultIsReported()
    {
        File.Delete("live.aib");
        agent.Tick(knight, 0);
        using (Watcher watcher = KnightAi.Watch(new[] { "live.aib" }))
        {
            Expect(Await(watcher).Refusal.Contains("cannot read `live.aib`"), true);
            File.Copy("restless.aib", "draft");
            File.Move("draft", "live.aib");
            using (AiccBehaviour edited = Await(watcher).Behaviour)
            {
                Reloaded report = agent.Reload(edited, knight, 0);
                Expect(report.StatesLeft, 2);
                Expect(string.Join(", ", report.Lost),
                    "Variable combo, State Combat, State Combat.Chase, Action chase in Combat.Chase");
            }
        }
        agent.Blackboard.Alert = true;
        Refused(() => agent.Tick(knight, 1), Result.Fault, "transitions were still being taken");
    }

    private void TicksMakeNoGarbage()
    {
        const int Ticks = 100000;
        KnightAi.Agent busy = Spawn("every_field.aib");
        var events = new List<KnightAi.Event>();
        var states = new List<ActiveState>();
        var nodes = new List<RunningNode>();
        var crowd = new KnightAi.Crowd(KnightAi.Load(File.ReadAllBytes("duel.aib")));
        var targets = new Handle[1];
        var stances = new KnightAi.Stance[1];
        crowd.Spawn(knight);
        agent.StartRecording();
        knight.OnReport = () => agent.Blackboard.Health += 1;
        Action<int> frame = tick =>
        {
            double now = tick / 10.0;
            events.Clear();
            if (tick % 61 == 0) events.Add(Hit);
            busy.Blackboard.Health = tick % 200 + agent.Blackboard.Heading.X;
            busy.Tick(knight, now, events);
            busy.RunPhase(knight, now, KnightAi.Phase.Physics);
            busy.GetActiveStates(now, states);
            busy.GetRunningNodes(nodes);
            busy.ReloadLatest(knight, now);
            crowd.WriteTarget(targets);
            crowd.ReadStance(stances);
            if (tick % 61 == 0) crowd.Broadcast(Hit);
            crowd.Tick(now);
            if (agent.IsIn("Combat.Chase") && tick % 7 == 0) agent.Tick(knight, now, Hit);
            else agent.Tick(knight, now);
        };

        // Each text becomes a string the first time that it is met.
        knight.Lines = null;
        for (int tick = 0; tick < 2000; tick++) frame(tick);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int tick = 2000; tick < 2000 + Ticks; tick++) frame(tick);
        long after = GC.GetAllocatedBytesForCurrentThread();
        Expect(after - before, 0L);
        Expect(knight.Calls > Ticks, true);

        // The counter does see one small object.
        before = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new object());
        Expect(GC.GetAllocatedBytesForCurrentThread() > before, true);
        Console.WriteLine($"{Ticks} ticks of two agents and a crowd made no garbage.");
    }
}
