"""Creates the database: the user admin with the password $TOKEN, 30 customers, 6 tags and 90 orders."""

import os
from datetime import datetime, timedelta, timezone

import django
from django.core.management import call_command
from django.db import transaction

FIRST_NAMES = ["Ada", "Bruno", "Chloe", "Dmitri", "Elena"]
SURNAMES = ["Okafor", "Lindqvist", "Tanaka", "Moreau", "Silva", "Novak"]
TAGS = ["export", "fragile", "gift", "insured", "sample", "wholesale"]


def seed():
    from django.contrib.auth.models import User

    from .models import Customer, Order, Tag

    User.objects.create_superuser("admin", password=os.environ["TOKEN"])
    Tag.objects.bulk_create(Tag(name=name) for name in TAGS)
    customers = [Customer.objects.create(name=f"{first} {last}") for last in SURNAMES for first in FIRST_NAMES]
    statuses = list(Order.STATUSES)
    for number in range(90):
        Order.objects.create(
            ref=f"A-{1001 + number}",
            customer=customers[number % len(customers)],
            status=statuses[number % len(statuses)],
            due=datetime(2027, 1, 1, 12, tzinfo=timezone.utc) + timedelta(days=number),
        )


django.setup()
call_command("migrate", run_syncdb=True, verbosity=0)
with transaction.atomic():
    seed()
