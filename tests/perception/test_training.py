import json
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest
from command import in_process
from footage import at_rest

from timbertap import weights
from timbertap.basics.errors import InputError
from timbertap.datasets.synthetic.scenes import Scenes
from timbertap.perception.boxes import CLASS_NAMES, Box, Kind
from timbertap.perception.detector import Detector

pytestmark = [pytest.mark.slow, pytest.mark.torch]
torch = pytest.importorskip("torch")

from timbertap.perception.training import network as network_module  # noqa: E402
from timbertap.perception.training.job import Job  # noqa: E402
from timbertap.perception.training.muon import Muon  # noqa: E402
from timbertap.perception.training.network import build_network, load_weights  # noqa: E402
from timbertap.perception.training.trainer import train_detector  # noqa: E402


def squares(seed):
    """A red square is a player, and a green one a branch."""
    rng = np.random.default_rng(seed)
    while True:
        picture, (x, y), kind = np.zeros((64, 64, 3), np.uint8), rng.integers(0, 40, 2).tolist(), int(rng.integers(2))
        picture[y : y + 24, x : x + 24, 1 + kind] = 255
        yield picture, [Box(Kind(kind), x, y, x + 24, y + 24)]


def interrupted(job, out):
    run = train_detector(build_network(None, 0), squares, out, job)
    assert [next(run)[0], next(run)[0]] == [1, 2]
    with pytest.raises(KeyboardInterrupt):
        run.throw(KeyboardInterrupt)


def test_the_detector_learns_from_random_weights(tmp_path):
    list(train_detector(build_network(None, 0), squares, tmp_path, Job(200, 0)))
    detector, unseen = Detector(tmp_path / "detector.onnx"), squares(99)
    for picture, (truth,) in (next(unseen) for _ in range(20)):
        found = detector.detect(picture)[0]
        assert (found.kind, found.iou(truth) > 0.6) == (truth.kind, True)


def test_muon_steps_along_the_gradient_with_its_singular_values_near_one():
    torch.manual_seed(0)
    weight = torch.nn.Parameter(torch.randn(8, 4, 3, 3))
    before, weight.grad = weight.detach().clone(), torch.randn(8, 4, 3, 3) * torch.logspace(0, 1, 8).view(8, 1, 1, 1)
    Muon([weight], lr=0.1, weight_decay=0.5).step()
    left, _, right = torch.linalg.svd(weight.grad.flatten(1), full_matrices=False)
    step = left.T @ ((0.95 * before - weight.detach()) / 0.1).flatten(1) @ right.T
    assert torch.allclose(step, step.diag().diag(), atol=1e-3)
    assert 0.65 < step.diag().min() < step.diag().max() < 1.2


def test_muon_keeps_nesterov_momentum():
    weight = torch.nn.Parameter(torch.zeros(1, 2))
    optimiser = Muon([weight], lr=1, weight_decay=0)
    for gradient in ([[1.0, 0]], [[0, 1.0]]):
        weight.data.zero_()
        weight.grad = torch.tensor(gradient)
        optimiser.step()
    assert (weight[0, 0] / weight[0, 1]).item() == pytest.approx(0.9 * 0.09 / (0.1 + 0.9 * 0.1), rel=1e-3)


def test_interrupted_training_goes_on_from_its_checkpoint(tmp_path):
    interrupted(Job(4, 0), tmp_path)
    assert [step for step, _ in train_detector(build_network(None, 0), Scenes, tmp_path, Job(4, 0))] == [3, 4]
    assert {path.name for path in tmp_path.iterdir()} == {"detector.onnx", "detector.safetensors"}


@pytest.mark.parametrize("other", [Job(5, 0), Job(4, 1), Job(4, 0, labels="ab"), Job(4, 0, start=weights.POLICY)])
def test_another_jobs_checkpoint_is_refused_and_kept(tmp_path, other):
    interrupted(Job(4, 0), tmp_path)
    with pytest.raises(InputError, match="--steps 4 --seed 0"):
        next(train_detector(build_network(None, 0), squares, tmp_path, other))
    assert (tmp_path / "checkpoint.safetensors").exists()


def test_weights_tell_of_every_run_that_made_them_and_of_no_path(tmp_path):
    list(train_detector(build_network(None, 0), squares, tmp_path, Job(1, 7, commit="abc")))
    start = tmp_path / "detector.safetensors"
    in_process("train", "detector", "--out", tmp_path / "next", "--start", start, "--steps", 1).succeeded()
    history = {each.key: each.value for each in onnx.load(tmp_path / "next/detector.onnx").metadata_props}["training"]
    first, second = json.loads(history)
    assert (first["seed"], first["commit"], "--start START" in second["command"]) == (7, "abc", True)
    assert tmp_path.name not in history


@pytest.mark.filterwarnings("ignore")  # ultralytics exports in ways that torch warns of.
@pytest.mark.parametrize("end_to_end", [False, True])
def test_ultralytics_own_exports_give_its_own_boxes(tmp_path, end_to_end):
    from ultralytics.engine.exporter import Exporter

    network = build_network(None, 0)
    load_weights(network, weights.DETECTOR.with_suffix(".safetensors"))
    network.model[0].conv.weight.data = network.model[0].conv.weight.data.flip(1)  # ultralytics trains on RGB.
    network.names, network.pt_path, network.task = dict(enumerate(CLASS_NAMES)), str(tmp_path / "best.pt"), "detect"
    network.args = {"data": ""}
    options = {"format": "onnx", "imgsz": [256, 192], "batch": 1, "simplify": False, "nms": end_to_end or None}
    stock = Detector(Path(Exporter(overrides=options)(model=network)))
    picture, _, _ = next(at_rest(0, 1, (128, 256)))
    ours = [box for box in Detector(weights.DETECTOR).detect(picture) if box.confidence > 0.7]
    theirs = stock.detect(picture)
    assert len(ours) >= 3
    assert all(any(box.kind is other.kind and box.iou(other) > 0.7 for other in theirs) for box in ours)


def test_a_stock_model_is_found_in_a_folder_whose_name_looks_like_a_models_size(tmp_path, monkeypatch):
    root = tmp_path / "env3n"
    shutil.copytree(network_module.ROOT / "cfg" / "models", root / "cfg" / "models")
    monkeypatch.setattr(network_module, "ROOT", root)
    assert build_network("yolo26n", 0).yaml["scale"] == "n"
