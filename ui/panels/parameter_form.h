#pragma once

#include "gpu/core/parameters.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QLineEdit;
class QScrollArea;

namespace evoscope {

/// A searchable form made from the declarations of parameters. It only ever holds valid values.
class ParameterForm : public QWidget {
    Q_OBJECT

public:
    ParameterForm();
    ~ParameterForm() override { dropRows(); }

    void setParameters(const Parameters& parameters, const Settings& values);

    /// It shows only these while it is folded, and says what a reader has detected. An empty list unfolds it.
    void foldTo(std::vector<std::string> keys);
    void addBesideSearch(QWidget* control);

    /// Whether a parameter that cannot change during a run differs from the value that the form was given.
    bool needsRestart() const;
    const Settings& values() const { return m_values; }
    void resetToDefaults();

    /// Takes in the text that is still being typed.
    void commit();

    /// Why a value has been refused, after bringing it into view; empty if all are valid.
    QString showRefusal();

Q_SIGNALS:
    void edited(const evoscope::Parameter& parameter, const std::string& value);
    void unfoldingNeeded();

private:
    struct Row {
        Parameter parameter;
        QLabel* heading;
        QWidget* editor;
        QLabel* error;
        std::function<void(const QString&)> show;
        QLabel* label = nullptr;
    };

    void addRow(const Parameter& parameter, QLabel* heading);
    void accept(const Row& row, const QString& text);
    void addAcross(QLabel* label);
    void dropRows();
    void filter();

    bool needsRestart(const Row& row) const;

    QWidget* m_searchRow = new QWidget;
    QLabel* m_detected = nullptr;
    std::vector<std::string> m_leadingKeys;
    Settings m_given;
    QLineEdit* m_search;
    QScrollArea* m_scroll;
    QGridLayout* m_form = nullptr;
    std::vector<Row> m_rows;
    Settings m_values;
};

}
