from django.contrib import admin

from .models import Customer, Line, Order, Tag


@admin.register(Customer, Tag)
class NamedAdmin(admin.ModelAdmin):
    search_fields = ["name"]


class LineInline(admin.TabularInline):
    model = Line
    extra = 1


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ["ref", "customer", "status", "due", "rush"]
    list_filter = ["status", "rush"]
    list_per_page = 25
    search_fields = ["ref", "customer__name"]
    autocomplete_fields = ["customer"]
    filter_horizontal = ["tags"]
    fieldsets = [
        (None, {"fields": ["ref", "customer", "status", "due", "tags"]}),
        ("Advanced", {"classes": ["collapse"], "fields": ["rush", "notes"]}),
    ]
    inlines = [LineInline]
    actions = ["mark_as_rush"]

    @admin.action(description="Mark as rush")
    def mark_as_rush(self, request, orders):
        self.message_user(request, f"{orders.update(rush=True)} orders were marked as rush.")
