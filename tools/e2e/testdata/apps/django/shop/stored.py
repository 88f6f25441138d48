"""Prints the orders that were added after the first 90, and for each surname how many orders are marked as rush."""

import django


def print_stored():
    from .models import Order

    for order in Order.objects.filter(pk__gt=90).order_by("pk"):
        due = f"{order.due:%Y-%m-%d %H:%M}" if order.due else ""
        tags = ", ".join(tag.name for tag in order.tags.all())
        lines = ", ".join(f"{line.quantity} {line.product}" for line in order.line_set.order_by("pk"))
        print(order.ref, order.customer, order.status, due, tags, order.notes, lines, sep=" | ")

    for surname in sorted({order.customer.name.split()[-1] for order in Order.objects.filter(rush=True)}):
        orders = Order.objects.filter(customer__name__endswith=surname)
        shipped = orders.filter(status="shipped")
        others = orders.exclude(status="shipped").filter(rush=True).count()
        print(f"rush for {surname}: {shipped.filter(rush=True).count()} of {shipped.count()} shipped, {others} others")


django.setup()
print_stored()
