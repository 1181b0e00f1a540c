"""A short run of the fault soak."""

import random

from tests.support.soak import FAULTS, Soak


def test_a_few_passing_faults_change_nothing(app, tmp_path):
    soak = Soak(app, tmp_path, random.Random(3), sizes=(1, 3, 10))
    for fault in FAULTS * 2:
        soak.inject(fault)
    assert soak.answers["stale"] + soak.answers["partial"]
    soak.assert_same_as_clean(tmp_path / "calm")
