#pragma once

#include "ui/scene.h"

#include <QWidget>

namespace evoscope {

/// The run's course as a sparkline to scrub along, with marks for its snapshots, records and changes of settings.
class Timeline : public QWidget {
    Q_OBJECT

public:
    explicit Timeline(const Scene& scene);

Q_SIGNALS:
    void scrubbed(evoscope::i64 generation);

protected:
    void paintEvent(QPaintEvent*) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF track() const;
    double xOf(i64 generation) const;

    const Scene& m_scene;
};

}
