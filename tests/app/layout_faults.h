#pragma once

#include "tests/ui/drawn.h"
#include "ui/panels/banner.h"
#include "ui/panels/headline.h"
#include "ui/panels/timeline.h"
#include "ui/panels/widgets.h"
#include "ui/panels/zoomable_widget.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLayout>
#include <QScrollBar>
#include <QTableView>

namespace evoscope {

/// Lists what is clipped or overlaps in a window.
class LayoutFaults : public QStringList {
public:
    explicit LayoutFaults(QWidget& window)
    {
        for (QWidget* widget : window.findChildren<QWidget*>()) {
            const bool isQts = widget->objectName().startsWith("qt_") || widget->inherits("QLineEditIconButton");
            if (widget->objectName() == "qt_toolbar_ext_button" && widget->isVisible())
                append("The toolbar overflows");
            if (!widget->isVisible() || widget->window() != &window || isQts)
                continue;
            checkSize(*widget);
            checkNeighbours(*widget);
            if (dynamic_cast<ZoomableWidget*>(widget) || dynamic_cast<Headline*>(widget) ||
                dynamic_cast<Timeline*>(widget))
                checkPaintedText(*widget);
        }
    }

private:
    static QString nameOf(const QWidget& widget)
    {
        return QString(widget.metaObject()->className()) + " " + widget.accessibleName() + " " +
               widget.property("text").toString() + widget.property("currentText").toString();
    }

    void checkSize(const QWidget& widget)
    {
        const auto* label = qobject_cast<const QLabel*>(&widget);
        const auto* table = qobject_cast<const QTableView*>(&widget);
        const bool hasFixedText = label ? !label->wordWrap() && !dynamic_cast<const ElidedLabel*>(label)
                                        : widget.inherits("QAbstractButton") || widget.inherits("QComboBox");
        if ((hasFixedText &&
             (widget.sizeHint().width() > widget.width() || widget.sizeHint().height() > widget.height())) ||
            (label && label->wordWrap() && label->heightForWidth(label->width()) > label->height()) ||
            (table && table->horizontalScrollBar()->isVisible()))
            append(nameOf(widget) + " is clipped");
        if (const QWidget* parent = widget.parentWidget();
            widget.x() < 0 || widget.geometry().right() >= parent->width())
            append(nameOf(widget) + " sticks out");
    }

    void checkNeighbours(const QWidget& widget)
    {
        const auto floats = [](const QWidget* each) { return dynamic_cast<const Banner*>(each) || each->isWindow(); };
        for (const QWidget* other : widget.parent()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            if (other > &widget && other->isVisible() && !floats(other) && !floats(&widget) &&
                !other->objectName().startsWith("qt_") && other->geometry().intersects(widget.geometry()))
                append(nameOf(widget) + " overlaps " + nameOf(*other));
        }
    }

    void checkPaintedText(QWidget& widget)
    {
        const auto boxes = Drawn(widget).textBoxes;
        for (auto text = boxes.begin(); text != boxes.end(); ++text) {
            if (!QRectF(widget.rect()).adjusted(-1, -1, 1, 1).contains(text->second))
                append("'" + text->first + "' is cut off in " + nameOf(widget));
            for (auto other = boxes.begin(); other != text; ++other) {
                if (other->second.intersects(text->second.adjusted(0.5, 0, -0.5, 0)))
                    append("'" + text->first + "' overlaps '" + other->first + "' in " + nameOf(widget));
            }
        }
    }
};

}
