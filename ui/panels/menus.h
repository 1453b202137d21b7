#pragma once

#include <QComboBox>
#include <QMenu>

// Menus whose entries depend on what is shown.

namespace evoscope {

inline void fillOnShow(QMenu* menu, std::function<void(QMenu&)> fill)
{
    QObject::connect(menu, &QMenu::aboutToShow, [menu, fill = std::move(fill)] {
        menu->clear();
        fill(*menu);
    });
}

/// `onChosen` is told whether the tick is now set.
inline QAction* addTick(QMenu& menu, QString text, bool isTicked, std::function<void(bool)> onChosen)
{
    QAction* action = menu.addAction(text.replace("&", "&&"));
    action->setCheckable(true);
    action->setChecked(isTicked);
    QObject::connect(action, &QAction::triggered, std::move(onChosen));
    return action;
}

/// Offers a box's choices in a menu too.
inline void mirrorInMenu(QComboBox* box, QMenu* menu)
{
    fillOnShow(menu, [box](QMenu& filled) {
        for (int index = 0; index < box->count(); ++index) {
            addTick(filled, box->itemText(index), index == box->currentIndex(), [box, index](bool) {
                box->setCurrentIndex(index);
                Q_EMIT box->activated(index);
            })->setEnabled(box->model()->index(index, 0).flags().testFlag(Qt::ItemIsEnabled));
        }
    });
}

}
