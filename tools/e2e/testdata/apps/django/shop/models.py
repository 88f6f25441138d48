from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=80)

    class Meta:
        abstract = True
        ordering = ["name"]

    def __str__(self):
        return self.name


class Customer(Named):
    pass


class Tag(Named):
    pass


class Order(models.Model):
    STATUSES = {"new": "New", "paid": "Paid", "shipped": "Shipped", "cancelled": "Cancelled"}

    ref = models.CharField(max_length=20, unique=True)
    customer = models.ForeignKey(Customer, on_delete=models.PROTECT)
    status = models.CharField(max_length=10, choices=STATUSES, default="new")
    due = models.DateTimeField(null=True, blank=True)
    tags = models.ManyToManyField(Tag, blank=True)
    rush = models.BooleanField(default=False)
    notes = models.TextField(blank=True)

    def __str__(self):
        return self.ref


class Line(models.Model):
    order = models.ForeignKey(Order, on_delete=models.CASCADE)
    product = models.CharField(max_length=80)
    quantity = models.PositiveIntegerField(default=1)

    def __str__(self):
        return self.product
