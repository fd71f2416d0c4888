#!/usr/bin/env bash
# Gradescope runs this once, to build the image. If the image lacks Python {{ python }}, uv downloads it.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive UV_NO_CACHE=1
rm -f /tmp/autograder.zip  # Gradescope's copy of the upload, which holds the key
apt-get update
apt-get install --yes --no-install-recommends python3-venv bubblewrap
python3 -m venv /opt/uv
/opt/uv/bin/pip install uv
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python {{ python }} /autograder/venv
/opt/uv/bin/uv pip install --python /autograder/venv --compile-bytecode \
    "/autograder/source/{{ wheel }}[grade]" {{ pins }}
/autograder/venv/bin/python -m whichmodel.grading.gradescope /autograder --warm-up
