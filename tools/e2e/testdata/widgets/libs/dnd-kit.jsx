import { useState } from "react";
import { createRoot } from "react-dom/client";
import { DndContext, PointerSensor, closestCenter, useSensor, useSensors } from "@dnd-kit/core";
import { SortableContext, arrayMove, useSortable, verticalListSortingStrategy } from "@dnd-kit/sortable";
import { CSS } from "@dnd-kit/utilities";
import { widget, app, fruits, only } from "kit";

function Row({ id }) {
  const s = useSortable({ id });
  return (
    <div
      ref={s.setNodeRef}
      {...s.attributes}
      {...s.listeners}
      style={{
        padding: 12,
        margin: 4,
        background: "#ddd",
        transform: CSS.Transform.toString(s.transform),
        transition: s.transition,
      }}
    >
      {id}
    </div>
  );
}
//@ sortable | drag "Apple" "Cherry"
//@ distance | drag "Apple" "Cherry"
const activationConstraint = { distance: { distance: 8 } }[widget];
function List() {
  const [list, set] = useState(fruits.slice(0, 4));
  function drop({ active, over }) {
    const next = arrayMove(list, list.indexOf(active.id), list.indexOf(over.id));
    set(next);
    only("Banana,Cherry,Apple,Grape", next);
  }
  return (
    <DndContext
      sensors={useSensors(useSensor(PointerSensor, { activationConstraint }))}
      collisionDetection={closestCenter}
      onDragEnd={drop}
    >
      <SortableContext items={list} strategy={verticalListSortingStrategy}>
        {list.map((id) => (
          <Row key={id} id={id} />
        ))}
      </SortableContext>
    </DndContext>
  );
}
createRoot(app).render(<List />);
