#pragma once

#include "gpu/tuning/comparison.h"
#include "ui/actions.h"
#include "ui/panels/workspace.h"

class QComboBox;

namespace evoscope {

/// A row of its table is a group of runs.
class CompareWorkspace : public Workspace {
    Q_OBJECT

public:
    CompareWorkspace(const Scene& scene, const Actions& actions);

    void present(Comparison comparison);
    const Comparison& comparison() const { return m_comparison; }
    Against against() const;
    int rowToWatch() const override;
    void paint(Canvas& canvas) const override;

Q_SIGNALS:
    void baselineChosen(int group);

protected:
    void changeEvent(QEvent* event) override;

private:
    void showTable();

    Comparison m_comparison;
    QComboBox* m_against;
    bool m_isAxisChosen = false; ///< Until the user chooses one, it is the comparison's cost.
};

}
