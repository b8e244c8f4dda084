// Plays a script of tests/games/parity from standard input, and prints its trace.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using Aicc;

internal sealed class Parity : GoblinAi.IHost, PlayerAi.IHost, PlayerAi.IListener
{
    private int tick;
    private bool isGrounded;

    private double Now => Math.Max(tick - 1, 0) / 10.0;

    public static void Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        if (arguments[0] == "goblin") new Parity().PlayGoblin();
        else new Parity().PlayPlayer();
    }

    private void PlayGoblin()
    {
        var agent = new GoblinAi.Agent(GoblinAi.Load(File.ReadAllBytes("goblin.aib")));
        Run(agent, GoblinAi.Load(File.ReadAllBytes("goblin_edited.aib")), (words, sent) =>
        {
            if (words[1] == "health") agent.Blackboard.Health = float.Parse(words[2]);
            else if (words[1] == "distance") agent.Blackboard.Distance = float.Parse(words[2]);
            else throw new FormatException(words[1]);
        });
    }

    private void PlayPlayer()
    {
        var agent = new PlayerAi.Agent(PlayerAi.Load(File.ReadAllBytes("player.aib")));
        Run(agent, PlayerAi.Load(File.ReadAllBytes("player_edited.aib")), (words, sent) =>
        {
            switch (words[0] + " " + words[1])
            {
                case "set move_x": agent.Blackboard.MoveX = float.Parse(words[2]); break;
                case "answer grounded": isGrounded = words[2] == "true"; break;
                case "send fire": sent.Add(PlayerAi.Event.Fire); break;
                case "send jump": sent.Add(PlayerAi.Event.Jump); break;
                case "phase physics": agent.RunPhase(this, Now, PlayerAi.Phase.Physics); break;
                default: throw new FormatException(words[1]);
            }
        });
    }

    /// <summary>Carries out the commands that need no name from the schema, and leaves the rest to obey.</summary>
    private void Run<THost, TEvent>(
        Agent<THost, TEvent> agent, AiccBehaviour edited, Action<string[], List<TEvent>> obey)
        where THost : class where TEvent : struct, Aicc.Glue.IEvent
    {
        var host = this as THost;
        var sent = new List<TEvent>();
        for (string line; (line = Console.ReadLine()) != null;)
        {
            string[] words = line.Split(' ');
            if (line == "" || line[0] == '#') continue;
            if (line == "reload") agent.Reload(edited, host, Now);
            else if (line == "stop") agent.Stop(host, Now);
            else if (words[0] != "tick") obey(words, sent);
            else for (int last = tick + int.Parse(words[1]); tick < last; sent.Clear())
            {
                tick++;
                Note("result " + agent.Tick(host, Now, sent));
            }
        }
    }

    private void Note(string line) => Console.WriteLine(tick + " " + line);

    private Status Act(string name, Turn turn, Status status = Status.Running)
    {
        Note($"{(turn.Starting ? "start" : "resume")} {name} -> {status}");
        return status;
    }

    public Status Flee(Turn turn) => Act("flee", turn);
    public Status Attack(Turn turn) => Act("attack", turn, Status.Success);
    public Status Chase(Turn turn) => Act("chase", turn);
    public Status Patrol(Turn turn) => Act("patrol", turn);
    public Status Taunt(Turn turn) => Act("taunt", turn);
    public void HaltFlee() => Note("halt flee");
    public void HaltAttack() => Note("halt attack");
    public void HaltChase() => Note("halt chase");
    public void HaltPatrol() => Note("halt patrol");
    public void HaltTaunt() => Note("halt taunt");

    public bool Grounded() => isGrounded;
    public void Play(string clip) => Note($"call play(clip: \"{clip}\")");
    public void Hitbox(bool open) => Note($"call hitbox(open: {(open ? "true" : "false")})");
    public void Walk(float speed) => Note($"call walk(speed: {speed:0.0})");
    public void Leap(float speed) => Note($"call leap(speed: {speed:0.0})");
    public void EventRaised(PlayerAi.EventKind kind) => Note("raise " + kind);
    public void StateEntered(string path) => Note("enter " + path);
    public void StateLeft(string path) => Note("exit " + path);
}
