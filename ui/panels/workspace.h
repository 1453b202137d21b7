#pragma once

#include "ui/panels/zoomable_widget.h"
#include "ui/plots/canvas.h"

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QPushButton;
class QStackedWidget;
class QTableWidget;

namespace evoscope {

/// What Compare and Tune share: a sentence until something is open, and then a heading, a picture and a table.
class Workspace : public QWidget {
    Q_OBJECT

public:
    enum class Activity { AtRest, Stoppable, Resumable };

    void setStatus(const QString& title, const QString& status, Activity activity);
    QString status() const;
    QString warning() const;
    Activity activity() const { return m_activity; }
    bool isEmpty() const;
    QTableWidget& table() const { return *m_table; }
    ZoomableWidget& plots() const { return *m_plots; }

    /// The selected row, or else the likeliest; -1 if none has a run to watch.
    virtual int rowToWatch() const = 0;

    /// The picture, for the screen and for exports.
    virtual void paint(Canvas& canvas) const = 0;

Q_SIGNALS:
    void newRequested();
    void openRequested();
    void stopRequested();
    void resumeRequested();
    void exportRequested();
    void rowOpened(int row);

protected:
    /// `noun` is what it holds, such as "Sweep".
    Workspace(const Scene& scene, const QString& noun, const QString& invitation, Qt::Orientation orientation);

    void addControl(QWidget* control);

    /// The problem or program that it is about, and what makes its result doubtful. Either may be empty.
    void describe(const std::string& subject, const std::string& warning);
    void fillTable(const QStringList& headings, const std::vector<QStringList>& rows);

    const Scene& scene() const { return m_scene; }

private:
    const Scene& m_scene;
    QStackedWidget* m_pages;
    QHBoxLayout* m_controls;
    QLabel *m_title, *m_status, *m_subject, *m_warning;
    QPushButton *m_watch, *m_stop, *m_resume;
    Activity m_activity = Activity::AtRest;
    ZoomableWidget* m_plots;
    QTableWidget* m_table;
};

}
