# Confined grading on a Mac or Windows. docs/grading.md gives the recipe.
services:
  kernelcourse:
    build: { context: ., dockerfile: container/Dockerfile }
    pull_policy: build  # so that an edit to the clone is always in the image
    init: true
    volumes:
      - term:/term
      - .:/clone
  formgrader:
    extends: kernelcourse
    entrypoint: [python, /opt/enter.py, jupyter, lab, --ip=0.0.0.0, --no-browser, --allow-root]
    ports: ["127.0.0.1:8888:8888"]

volumes:
  term:
