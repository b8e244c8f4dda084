// A goblin that chases the player until it is hurt.

using System;
using System.IO;
using Aicc;

internal sealed class Goblin : GoblinAi.IHost
{
    public Status Chase(Turn turn) => Run(turn, "gives chase");
    public Status Flee(Turn turn) => Run(turn, "flees");
    public Status Patrol(Turn turn) => Run(turn, "wanders");
    public Status Taunt(Turn turn) => Run(turn, "jeers");
    public Status Attack(Turn turn) => Status.Success;

    public void HaltChase() => Console.WriteLine("Grub stops");
    public void HaltFlee() { }
    public void HaltPatrol() { }
    public void HaltTaunt() { }
    public void HaltAttack() { }

    private static Status Run(Turn turn, string what)
    {
        if (turn.Starting) Console.WriteLine("Grub " + what);
        return Status.Running;
    }

    public static void Main()
    {
        var goblin = new Goblin();
        using (var behaviour = GoblinAi.Load(File.ReadAllBytes("goblin.aib")))
        using (var agent = new GoblinAi.Agent(behaviour, seed: 42))
        {
            agent.Blackboard.Distance = 8;
            for (int frame = 0; frame < 100; frame++)
            {
                agent.Blackboard.Health = 100 - frame;
                agent.Tick(goblin, frame / 60.0);
            }
        }
    }
}
