// Imports the goblin's blob and plays its MonoBehaviour, as Unity would.

using System.IO;
using System.Reflection;
using Aicc;
using UnityEditor.AssetImporters;
using UnityEngine;

internal static class Scene
{
    public static void Main()
    {
        var import = new AssetImportContext { assetPath = "goblin.aib" };
        new Aicc.Editor.BlobImporter().OnImportAsset(import);
        var player = new Transform { position = new Vec3(8, 0, 0) };
        var goblin = new Goblin { blob = (BlobAsset)import.mainObject, player = player };

        var link = new StudioLink();
        Send(link, "OnEnable");
        Send(goblin, "Awake");
        Play(goblin, frames: 5);
        Check(goblin.transform.position.x == 6 && Debug.Logged.Count == 1, "it comes within reach, and swings");
        goblin.health = 10;
        Play(goblin, frames: 2);
        Check(((Vec3)goblin.transform.position).X == 3, "it flees when hurt");
        Send(goblin, "OnDisable");
        Send(goblin, "OnDestroy");
        Send(link, "LateUpdate");
        Check(Listings() == 1 && Application.runInBackground && Time.timeScale == 1, "the game is listed, and runs");
        Send(link, "OnDisable");
        Check(Listings() == 0, "the link is closed");
    }

    private static void Play(Goblin goblin, int frames)
    {
        for (Time.deltaTime = 0.5f; frames > 0; frames--, Time.timeAsDouble += Time.deltaTime) Send(goblin, "Update");
    }

    private static int Listings() => Directory.GetFiles(System.Environment.GetEnvironmentVariable("AICC_GAMES_DIR")).Length;

    private static void Send(MonoBehaviour script, string message) =>
        script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(script, null);

    private static void Check(bool holds, string what)
    {
        if (!holds) throw new System.Exception("failed: " + what);
    }
}
