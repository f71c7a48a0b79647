import shutil

import numpy as np
from sklearn.metrics import adjusted_rand_score

from scripts.canvas import EXAMPLES, Workflow


def test_the_study_recovers_the_subtopics_and_feeds_clustering_and_mds():
    with Workflow(EXAMPLES / "50-study-papers.ows") as flow:
        flow.add("Hierarchical Clustering", selection_method=2, top_n=3, linkage=3)
        flow.add("MDS")
        for title in ("Hierarchical Clustering", "MDS"):
            flow.link("Similar Documents:Distances", f"{title}:Distances")
        flow.run()
        assert flow.messages() == {}
        terms = set(flow.output("Term Explorer", "Terms").metas[:, 0])
        assert {"t-cell", "inflammasome"} <= terms
        assert not {"t", "ammasome", "press", "downloaded", "https"} & terms
        clustered = flow.output("Hierarchical Clustering", "Data")
        assert adjusted_rand_score(clustered.Y, clustered.get_column("Cluster")) > 0.7
        assert np.isfinite(flow["MDS"].embedding).all()
        assert len(set(flow.output("Similar Documents", "Selected Documents").Y)) == 1


def test_the_folder_moves_with_the_workflow(tmp_path):
    shutil.copytree(EXAMPLES / "papers" / "T cells", tmp_path / "here" / "my papers")
    with Workflow() as flow:
        flow.add("Import Papers").set_folder(str(tmp_path / "here" / "my papers"))
        flow.scheme.set_runtime_env("basedir", str(tmp_path / "here"))  # as the canvas does to save
        flow.save(tmp_path / "here" / "study.ows")
    shutil.copytree(tmp_path / "here", tmp_path / "there")
    (tmp_path / "there" / "my papers" / "paper-01.pdf").unlink()
    shutil.copy(tmp_path / "here" / "study.ows", tmp_path / "alone.ows")
    for name, n_papers in (("there/study.ows", 3), ("alone.ows", 4)):
        with Workflow(tmp_path / name) as flow:
            flow.run()
            assert len(flow.output("Import Papers", "Corpus")) == n_papers


def test_the_map_highlights_a_subset_and_its_selection_opens_without_a_warning(tmp_path):
    with Workflow(EXAMPLES / "50-study-papers.ows") as flow:
        flow.link("Similar Documents:Selected Documents", "Document Projection:Data Subset")
        flow.run()
        projection, pair = flow["Document Projection"], flow["Similar Documents"].shown.chosen[0]
        assert projection.get_subset_mask().nonzero()[0].tolist() == sorted(pair)
        projection.graph.select_by_indices([1, 2])
        flow.run()
        flow.save(tmp_path / "selected.ows")
    with Workflow(tmp_path / "selected.ows") as flow:  # which refuses what the canvas warns of
        flow.run()
        assert len(flow.output("Document Projection", "Selected Documents")) == 2
