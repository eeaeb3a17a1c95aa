"""The matcher from Python. The C tests hold the kernels to their bounds."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

import lumik

SCENE = np.random.default_rng(9).integers(0, 256, (70, 90)).astype("uint8")
PLACES = [(10, 20), (30, 41), (2, 60)]
TEMPLATES = [SCENE[y : y + 9 + 7 * i, x : x + 25 - 5 * i] for i, (y, x) in enumerate(PLACES)]
WINDOWS = [(6, 15, 9, 11), (28, 40, 5, 4), (0, 55, 6, 13)]


def plain_scores(frame, template, window, metric):
    top, left, rows, columns = window
    patches = sliding_window_view(frame.astype(float), template.shape)
    a, b = patches[top : top + rows, left : left + columns], template.astype(float)
    if metric == "zncc":
        a, b = a - a.mean((2, 3), keepdims=True), b - b.mean()
        return (a * b).sum((2, 3)) / np.sqrt((a * a).sum((2, 3)) * (b * b).sum())
    return {"cc": a * b, "ssd": (a - b) ** 2, "sad": abs(a - b)}[metric].sum((2, 3))


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("metric", ["zncc", "cc", "ssd", "sad"])
def test_a_stack_agrees_with_numpy(backend, dtype, metric):
    frames = np.array([SCENE, np.roll(SCENE, (1, 1), (0, 1))], dtype)
    templates = [backend.put(each.astype(dtype)) for each in TEMPLATES]
    matcher = lumik.Matcher(templates, WINDOWS, metric, device=backend.device)
    result = matcher(backend.put(frames), scores=True)
    assert type(result.position) is type(result.score) is type(templates[0])
    assert_array_equal(backend.get(result.position), [PLACES, np.add(PLACES, 1)])
    assert_allclose(backend.get(result.subpixel), backend.get(result.position), atol=0.3)
    assert backend.get(result.found).all()
    assert not backend.get(result.status).any()
    for i, scores in enumerate(result.scores):
        expected = [plain_scores(frame, TEMPLATES[i], WINDOWS[i], metric) for frame in frames]
        assert_allclose(backend.get(scores), expected, atol=1e-12)
        assert backend.get(result.score)[1, i] in backend.get(scores)[1]
    assert backend.get(result.runner_up)[0, 0] in backend.get(result.scores[0])


def test_thresholds_masks_and_status(backend):
    spoilt = TEMPLATES[0].copy()
    spoilt[:5] = 0
    templates = np.array([spoilt, spoilt, spoilt * 0])
    masks = [None, spoilt > 0, None]
    windows = [WINDOWS[0], (-5, 20, 30, 3), WINDOWS[0]]
    matcher = lumik.Matcher(templates, windows, thresholds=0.9, masks=masks, device=backend.device)
    result = matcher(backend.put(SCENE))
    assert backend.get(result.found).tolist() == [False, True, False]
    status = lumik.MatchStatus
    assert backend.get(result.status)[1:].tolist() == [
        status.EDGE | status.CLIPPED,
        status.FLAT | status.EDGE,
    ]
    assert matcher(backend.put(SCENE), as_numpy=True).found.tolist() == [False, True, False]
    with pytest.raises(AttributeError, match="scores=True"):
        _ = result.scores


def test_windows_follow_their_templates(backend):
    matcher = lumik.Matcher(TEMPLATES, WINDOWS, thresholds=[0.9, 0.9, 2], device=backend.device)
    for shift in range(0, 12, 2):
        matcher.follow(result := matcher(backend.put(np.roll(SCENE, shift, 0))))
    assert_array_equal(backend.get(result.position)[:2], np.add(PLACES[:2], [10, 0]))
    assert_array_equal(matcher.windows, [(16, 15, 9, 11), (38, 40, 5, 4), WINDOWS[2]])
    with pytest.raises(ValueError, match="must keep its 9 rows"):
        matcher.windows = np.add(WINDOWS, 1)


def test_threads_take_turns():
    matcher = lumik.Matcher(TEMPLATES[:1], WINDOWS[:1])
    shifts = [-2, 0, 3] * 20
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(matcher, [np.roll(SCENE, shift, 1) for shift in shifts])
    assert [result.position[0, 1] - 20 for result in results] == shifts


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"templates": [], "windows": []}, ValueError, "there are 0 templates"),
        ({"windows": WINDOWS[:2]}, ValueError, "2 windows, but 3 templates"),
        ({"windows": WINDOWS[0]}, ValueError, r"\(top, left, rows, columns\)"),
        ({"windows": np.add(WINDOWS, 0.5)}, ValueError, "whole numbers"),
        ({"windows": np.add(WINDOWS, [70, 0, 0, 0])}, ValueError, "window 0, .* is off the frame"),
        ({"metric": "ncc"}, ValueError, "zncc, cc, ssd or sad"),
        ({"thresholds": [1, 2]}, ValueError, "thresholds has 2 values"),
        ({"masks": [None]}, ValueError, "1 masks, but 3 templates"),
        ({"templates": [None] * 3}, TypeError, "templates must be a NumPy"),
        ({"templates": [each / 1 for each in TEMPLATES]}, TypeError, "the templates are f64"),
    ],
)
def test_refusals(changes, error, words):
    with pytest.raises(error, match=words):
        lumik.Matcher(**{"templates": TEMPLATES, "windows": WINDOWS} | changes)(SCENE)
