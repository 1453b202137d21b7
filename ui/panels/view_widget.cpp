#include "ui/panels/view_widget.h"

#include "ui/family_ui.h"

#include <QMenu>
#include <QMouseEvent>

namespace evoscope {

ViewWidget::ViewWidget(const Scene& scene) : ZoomableWidget(scene)
{
    setMinimumSize(200, 110);
}

bool ViewWidget::hasView() const
{
    return m_kind && m_scene.run && m_scene.run->isLoaded() && findView(*m_scene.run, m_kind->name) == m_kind;
}

ViewState ViewWidget::state() const
{
    return hasView() ? m_kind->completed(m_state, m_scene, false) : m_state;
}

void ViewWidget::setKind(const ViewKind* kind)
{
    if (std::exchange(m_kind, kind) != kind)
        fit();
    setAccessibleName(kind ? kind->title : QString());
}

void ViewWidget::setOption(const ViewOption& option, bool isOn)
{
    for (const ViewOption& other : m_kind->options) {
        if (option.axis && other.axis)
            m_state.options[other.label] = false;
    }
    m_state.options[option.label] = isOn;
    if (m_kind->optionsMoveAxes)
        refit();
    update();
}

void ViewWidget::setChoice(const ViewChoice& choice, int index)
{
    m_state.choices[choice.label] = index;
    refit();
}

void ViewWidget::setSearch(const QString& text)
{
    m_state.search = text;
    fit();
}

void ViewWidget::contextMenuEvent(QContextMenuEvent* event)
{
    if (!hasView() || !m_kind->fillMenu || m_scene.editor)
        return;
    if (event->reason() == QContextMenuEvent::Mouse)
        m_state.pointer = event->pos();
    repaint(); // Painting finds out what is under the pointer.
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    m_kind->fillMenu(*menu, m_scene, m_pointed, [this](const Settings& settings) { Q_EMIT settingsChosen(settings); });
    if (menu->isEmpty())
        menu->deleteLater();
    else
        menu->popup(mapToGlobal(m_state.pointer.value_or(event->pos()).toPoint()));
}

void ViewWidget::paint(Canvas& canvas)
{
    if (hasView())
        m_kind->paint(canvas);
    m_focusAtPointer = canvas.focusAtPointer;
    m_pointed = canvas.pointed;
    m_targets = canvas.targets;
    m_brushAxes = canvas.brushAxes;
    if (m_isAiming && m_state.pointer)
        canvas.ring(*m_state.pointer, 11);
}

Editor* ViewWidget::editor() const
{
    return m_mapping && m_kind && m_kind->isEditable ? m_scene.editor.get() : nullptr;
}

bool ViewWidget::brush(QPointF from, QPointF to)
{
    const QPointF start = m_brushedFrom.emplace(m_brushedFrom.value_or(from));
    bool isBrushing = false;
    for (const BrushAxis& along : m_brushAxes) {
        if (!along.zone.contains(start))
            continue;
        Range& range = m_state.brushes[along.axis] = {};
        range.include(along.valueAt(start));
        range.include(along.valueAt(to));
        isBrushing = true;
    }
    return isBrushing;
}

void ViewWidget::refit()
{
    std::map<int, Range> brushes = std::move(m_state.brushes);
    fit();
    m_state.brushes = std::move(brushes);
}

void ViewWidget::eraseAt(QPointF place)
{
    if (editor()->erase(*m_mapping, place))
        Q_EMIT erased();
    update();
}

void ViewWidget::mousePressEvent(QMouseEvent* event)
{
    ZoomableWidget::mousePressEvent(event);
    m_brushedFrom.reset();
    if (editor())
        editor()->press(*m_mapping, event->position());
    if (editor() && event->button() == Qt::RightButton)
        eraseAt(event->position());
}

void ViewWidget::drag(QPointF from, QPointF to)
{
    if (editor() ? !editor()->drag(*m_mapping, to) : !brush(from, to))
        ZoomableWidget::drag(from, to);
}

void ViewWidget::click(QPointF place)
{
    if (editor())
        editor()->click(*m_mapping, place);
    repaint(); // Painting finds out what is under the pointer.
    Q_EMIT clicked(m_focusAtPointer.value_or(Focus()));
}

void ViewWidget::mouseDoubleClickEvent(QMouseEvent* event)
{
    editor() ? mousePressEvent(event) : fit();
}

void ViewWidget::mouseMoveEvent(QMouseEvent* event)
{
    m_isAiming = false;
    ZoomableWidget::mouseMoveEvent(event);
}

void ViewWidget::aimAt(QPointF place)
{
    m_isAiming = true;
    m_state.pointer = {clip(place.x(), 0.0, double(width())), clip(place.y(), 0.0, double(height()))};
    update();
}

/// With Shift it drags, and so moves what is being edited, or pans.
void ViewWidget::moveByKey(QPointF direction, Qt::KeyboardModifiers modifiers)
{
    constexpr double stride = 8;
    const QPointF from = m_state.pointer.value_or(rect().center());
    aimAt(from + stride * direction);
    if (!(modifiers & Qt::ShiftModifier)) {
        m_brushedFrom.reset();
        return;
    }
    if (editor())
        editor()->press(*m_mapping, from);
    drag(from, from + stride * direction);
}

void ViewWidget::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const QPoint direction(int(key == Qt::Key_Right) - int(key == Qt::Key_Left),
                           int(key == Qt::Key_Down) - int(key == Qt::Key_Up));
    if (!direction.isNull() && event->modifiers() & (Qt::ShiftModifier | Qt::ControlModifier)) {
        moveByKey(direction, event->modifiers());
    } else if (direction.y() != 0 && !m_targets.empty()) {
        m_target = (std::max<qsizetype>(m_target, direction.y() > 0 ? -1 : 0) + direction.y() + m_targets.size()) %
                   m_targets.size();
        aimAt(m_targets[m_target]);
    } else if (m_state.pointer && (key == Qt::Key_Return || key == Qt::Key_Enter)) {
        click(*m_state.pointer);
    } else if (editor() && m_state.pointer && (key == Qt::Key_Delete || key == Qt::Key_Backspace)) {
        eraseAt(*m_state.pointer);
    } else {
        QWidget::keyPressEvent(event);
    }
}

}
