FROM python:3.13-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 && rm -rf /var/lib/apt/lists/*
COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --no-deps --requirement /tmp/requirements.txt
COPY . /tmp/daylab
RUN pip install --no-cache-dir --no-deps /tmp/daylab && rm -rf /tmp/daylab \
    && useradd --create-home daylab && install -d -o daylab -m 700 /data
USER daylab
ENV DAYLAB_DATA=/data
EXPOSE 8000
CMD ["daylab", "serve", "--host", "0.0.0.0"]
