"""A draft, its refinement and the lit words, on a local page. Needs the web extra.

Run: python examples/draft_refine.py
It works offline: both "models" are stand-ins that type out a fixed script, whatever the prompt.
"""

import contextlib
import time

import rillmark

TASK = rillmark.TaskContext("How do I ask for water in a café in Madrid?", ("Be polite.", "Be brief."))
DRAFT = """\
## Asking for water

Say: **¿Me trae agua?**

| You want | Ask for |
|---|---|
| Tap water | agua |
| Sparkling water | agua con gas |

The waiter will bring a bottle.
"""
REFINED = """\
## Asking for water

Say: **¿Me trae un vaso de agua, por favor?**

| You want | Ask for |
|---|---|
| Tap water | agua del grifo |
| Sparkling water | agua con gas |

If you ask only for *agua*, the waiter will usually bring a bottle.
"""
HOOKS = rillmark.Hooks(highlight=rillmark.pygments_highlighter, math=rillmark.mathml)


def scripted_model(script, thinking_seconds):
    """A real one would send `prompt` to a provider and return the stream."""

    def generate(prompt):
        time.sleep(thinking_seconds)
        for start in range(0, len(script), 4):
            time.sleep(0.03)
            yield script[start : start + 4]

    return generate


def main():
    with rillmark.LocalPage() as page, contextlib.suppress(KeyboardInterrupt, EOFError):
        print("The models here are scripted stand-ins. Nothing leaves this machine.")
        input(f"Open {page.url} and press Enter to start.\n")
        run = rillmark.draft_then_refine(
            TASK, draft=scripted_model(DRAFT, 1.5), refine=scripted_model(REFINED, 3)
        )
        page.show(run.patches(hooks=HOOKS))
        print("Lit words:", *run.history[-1].changed)
        input("Press Enter to stop serving.\n")


if __name__ == "__main__":
    main()
