"""Run by tests/manual/test_extending.py, where the manual's plug-in is installed."""

from app.lecturing import Lecturer


def test_the_last_lesson_is_the_plug_ins(drive):
    lecturer = Lecturer(drive)
    drive.click(lecturer.panel.entries[-1].button)
    frame = lecturer.wait()
    main, hot = drive.session.status.compared
    assert (frame.preset, frame.branch, frame.step) == ("zeros", "Hot", 200)
    assert hot.stats["error_mean"] > 5 * main.stats["error_mean"]
