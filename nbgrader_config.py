"""nbgrader's settings for this course. docs/grading.md explains them."""

from kernelgrade.authoring.release import STEPS

c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "kernelcourse"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.ignore = [
    ".ipynb_checkpoints",
    "*.pyc",
    "__pycache__",
    "feedback",
    "exercises.py",
    "answers.py",
]

c.GenerateAssignment.preprocessors = [*STEPS, "kernelgrade.plugins.EnterLesson"]
c.GenerateAssignment.post_convert_hook = "kernelgrade.plugins.after_generate"

c.Autograde.pre_convert_hook = "kernelgrade.plugins.before_autograde"
c.Autograde.sanitize_preprocessors = ["kernelgrade.plugins.Grade"]
c.Autograde.autograde_preprocessors = []

c.GenerateFeedback.pre_convert_hook = "kernelgrade.plugins.before_feedback"
c.GenerateFeedback.preprocessors = []
c.GenerateFeedback.exporter_class = "kernelgrade.plugins.Feedback"

c.ExportApp.plugin_class = "kernelgrade.plugins.Export"

# Otherwise nbgrader passes over whatever it has begun before, even if it was interrupted or has changed.
c.Autograde.force = True
c.GenerateFeedback.force = True
