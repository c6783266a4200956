"""Fills a new data folder with the small labs and two accounts, and prints how to sign in to those as JSON."""

import json
import secrets

from benchmarks.subjects import SMALL
from daylab.cli import site


def main() -> None:
    with site.opened_site():
        from daylab.accounts.models import User
        from daylab.accounts.tokens import create_token
        from daylab.catalog.loading import store_lab

        site.migrate()
        for subject in SMALL:
            store_lab(subject.lab)
        password = secrets.token_urlsafe()
        User.objects.create_superuser("administrator", password=password)
        token = create_token(User.objects.create_user("learner", password=password))
        print(json.dumps({"password": password, "token": token}))


if __name__ == "__main__":
    main()
