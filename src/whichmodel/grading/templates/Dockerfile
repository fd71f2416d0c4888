# `whichmodel grade` with its sandbox, for a computer that has no bubblewrap.
#
#   docker build -t whichmodel-grade THIS_FOLDER
#   docker run --rm -v "${PWD}:/class" --security-opt seccomp=unconfined \
#     --security-opt apparmor=unconfined --security-opt systempaths=unconfined \
#     whichmodel-grade assignments/hw1 submissions.zip --out marked
#
# The three options let bubblewrap make its namespaces. Students' code runs inside those.
# On Linux, add --user "$(id -u):$(id -g)".
FROM python:{{ python }}-slim-bookworm
RUN apt-get update && apt-get install --yes --no-install-recommends bubblewrap \
    && rm -rf /var/lib/apt/lists/*
COPY . /opt/whichmodel/
RUN chmod -R a+rX /opt/whichmodel \
    && pip install --no-cache-dir "/opt/whichmodel/{{ wheel }}[grade]" {{ pins }}
ENV HOME=/tmp WHICHMODEL_DATA=/opt/whichmodel/data
USER 1000:1000
WORKDIR /class
ENTRYPOINT ["whichmodel", "grade"]
