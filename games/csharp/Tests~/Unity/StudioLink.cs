using Aicc;
using UnityEngine;

public sealed class StudioLink : MonoBehaviour
{
    private float timeScale;

    private void OnEnable()
    {
        if (!AiccStudio.IsAvailable) return;
        AiccStudio.Open(Application.productName);
        // Or Unity would stand still while the browser has the focus.
        Application.runInBackground = true;
    }

    private void LateUpdate()
    {
        bool wasPaused = AiccStudio.IsPaused;
        AiccStudio.Update(Time.timeAsDouble);
        if (AiccStudio.IsPaused && !wasPaused) (timeScale, Time.timeScale) = (Time.timeScale, 0);
        if (wasPaused && !AiccStudio.IsPaused) Time.timeScale = timeScale;
    }

    private void OnDisable()
    {
        if (AiccStudio.IsPaused) Time.timeScale = timeScale;
        AiccStudio.Close();
    }
}
