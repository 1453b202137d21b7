#include "ui/panels/view_widget.h"

#include "ui/family_ui.h"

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
    return hasView() ? m_kind->completed(m_state, *m_scene.run) : m_state;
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
        fit();
    update();
}

void ViewWidget::setChoice(const ViewChoice& choice, int index)
{
    m_state.choices[choice.label] = index;
    fit();
}

void ViewWidget::paint(Canvas& canvas)
{
    if (hasView())
        m_kind->paint(canvas);
    m_focusAtPointer = canvas.focusAtPointer;
}

Editor* ViewWidget::editor() const
{
    return m_mapping && m_kind && m_kind->isEditable ? m_scene.editor.get() : nullptr;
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
    if (editor())
        editor()->press(*m_mapping, event->position());
    if (editor() && event->button() == Qt::RightButton)
        eraseAt(event->position());
}

void ViewWidget::drag(QPointF from, QPointF to)
{
    if (!editor() || !editor()->drag(*m_mapping, to))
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

void ViewWidget::keyPressEvent(QKeyEvent* event)
{
    if (editor() && m_state.pointer && (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace))
        eraseAt(*m_state.pointer);
    else
        QWidget::keyPressEvent(event);
}

}
