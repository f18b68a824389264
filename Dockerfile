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
CMD ["genesieve", "serve", "--host", "0.0.0.0", "--no-browser"]
