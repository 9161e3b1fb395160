"""Every command, with its start-up."""

import shutil
from functools import partial
from itertools import islice

from benchmarks.interfaces.scene import EVENT, EXAMPLES, Scene, Step, Steps
from indexer.concepts import vocabulary
from tests.command_line import CommandLine
from tests.media import write_video


def moving(scene: Scene) -> Steps:
    if scene.server:
        yield Step("`copy_store`", partial(scene.recount, "copy_store", "embedded", scene.server), repeats=False)


def steps(scene: Scene) -> Steps:
    recount, scratch = scene.recount, scene.scratch

    def command(line: str, *arguments: object, repeats: bool = True) -> Step:
        """`line` has a word in capitals for each argument."""
        given = iter(arguments)
        return Step(f"`{line}`", partial(recount, *(next(given) if w.isupper() else w for w in line.split())), repeats)

    (ranking,) = recount.json("search", EVENT, "--all", "--limit", 3 * EXAMPLES)
    videos = [result["video"] for result in ranking["results"] if result["video"] != str(scene.tape)]
    rows = [f"{EVENT},{video},positive" for video in videos[:EXAMPLES]]
    rows += [f"{EVENT},{video},near-miss" for video in [*videos[-EXAMPLES:], scene.tape]]
    scene.labels.write_text("\n".join(["event,video,label", *rows]))
    (texts := scratch / "queries.txt").write_text("\n".join(islice(scene.unseen, 20)))
    new = write_video(scratch / "new.mp4", "house", "sailboat")

    yield command("--help")
    yield command("search TEXT", "a dog on a beach")
    yield command("search --queries TWENTY", texts)
    yield command("show VIDEO", scene.tape)
    yield command("add_event NAME", EVENT)
    yield command("import_labels FILE", scene.labels)
    yield command("export_labels")
    if scene.events > 1:
        names = [concept.name for concept in vocabulary() if concept.kind == "action" and concept.name != EVENT]
        others = [f"{name},{videos[n % len(videos)]},positive" for n, name in enumerate(names[: scene.events - 1])]
        (file := scratch / "others.csv").write_text("\n".join(["event,video,label", *others]))
        recount("import_labels", file)
    yield command("train", repeats=False)
    yield command("search --event NAME", EVENT)
    yield command("index NEW", new, repeats=False)
    yield command("index KNOWN", new)
    yield command("forget VIDEO", new, repeats=False)
    yield command("evaluate name svm-average --event NAME", EVENT, repeats=False)
    yield command("doctor")
    yield command("rebuild_store", repeats=False)
    yield command("backup FOLDER", backup := scratch / "backup", repeats=False)
    with CommandLine(scratch / "restored", ELASTICSEARCH_URL=scene.server) as empty:
        yield Step("`restore FOLDER`", partial(empty, "restore", backup), repeats=False)
        yield Step("`search TEXT`, with no cache", partial(empty, "search", "a dog"), repeats=False)
    for folder in backup, empty.data:
        shutil.rmtree(folder)
    for service in ["worker"], ["serve", "--port", 0]:
        with CommandLine(recount.data, ELASTICSEARCH_URL=scene.server) as machine:
            yield Step(f"`{service[0]}`, until ready", partial(_until_running, machine, service), repeats=False)


def _until_running(machine: CommandLine, arguments: list) -> None:
    machine.start(*arguments).wait_for("running")
