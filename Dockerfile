# One image for the API, the migration and the workers. On Linux, torch's wheel brings CUDA with it.
FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --uid 1000 --create-home genesieve \
    && install --directory --owner genesieve --mode 0700 /data

USER genesieve
WORKDIR /home/genesieve
ENV GENESIEVE_DATA_DIR=/data
EXPOSE 8000
# A container's output is kept as a log, so it prints no sign-in link: set GENESIEVE_TOKEN.
CMD ["genesieve", "serve", "--host", "0.0.0.0", "--no-link"]
