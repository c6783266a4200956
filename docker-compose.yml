# The embedded set-up in one container, for macOS. Open the link that it prints.
services:
  daylab:
    build: .
    init: true
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
