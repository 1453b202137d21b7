#include "app/desktop/column_picker.h"

#include "ui/labels.h"
#include "ui/panels/dialogs.h"

#include <QComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QSpinBox>
#include <QTableWidget>

namespace evoscope {
namespace {

QStringList columnTitles(const TablePreview& preview)
{
    QStringList titles;
    for (std::size_t column = 0; column < preview.rows.front().size(); ++column) {
        const QString heading = preview.header.empty() ? "" : QString::fromStdString(preview.header[column]);
        titles << (heading.isEmpty() ? QString("Column %1").arg(column + 1) : shortened(heading.simplified(), 30));
    }
    return titles;
}

QTableWidget* gridOf(const TablePreview& preview, const QStringList& titles)
{
    auto* grid = new QTableWidget(int(preview.rows.size()), int(titles.size()));
    grid->setAccessibleName("Preview");
    grid->setEditTriggers(QAbstractItemView::NoEditTriggers);
    grid->setSelectionMode(QAbstractItemView::NoSelection);
    grid->setTabKeyNavigation(false);
    grid->setHorizontalHeaderLabels(titles);
    grid->horizontalHeader()->setMinimumSectionSize(90);
    grid->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    for (int row = 0; row < grid->rowCount(); ++row) {
        grid->setVerticalHeaderItem(row, new QTableWidgetItem(QString::number(preview.lines[row])));
        for (int column = 0; column < grid->columnCount(); ++column)
            grid->setItem(row, column, new QTableWidgetItem(QString::fromStdString(preview.rows[row][column])));
    }
    return grid;
}

class ColumnPicker : public QDialog {
public:
    ColumnPicker(QWidget* parent, const QString& cause, const TablePreview& preview, Settings given)
        : QDialog(parent), m_given(std::move(given))
    {
        setWindowTitle("Read Table");
        resize(720, 520);
        const QStringList titles = columnTitles(preview);
        m_kind = addChoice(m_columns, "The table holds",
                           {"Stops with x and y", "Stops on the earth", "A cost matrix", "Examples to learn from"},
                           preview.isLearnt   ? learnt
                           : preview.isMatrix ? matrix
                                              : int(preview.isGeographic));
        m_across = addChoice(m_columns, "x", titles, preview.across);
        m_up = addChoice(m_columns, "y", titles, preview.up);
        m_name = addChoice(m_columns, "Name", QStringList("None") + titles, preview.name + 1);
        m_label = addChoice(m_columns, "Predict", titles, int(titles.size()) - 1);
        auto* format = spaced(new QFormLayout);
        addSetting(format, "Header", "header", {"auto", "yes", "no"});
        addSetting(format, "Decimal mark", "decimal", {"auto", "point", "comma"});
        addSetting(format, "Separator", "separator", {"auto", "tab", "semicolon", "bar", "space", "comma"});
        m_skip->setMaximum(1000);
        m_skip->setValue(QString::fromStdString(m_given["skip"]).toInt());
        format->addRow("Lines to skip", m_skip);

        auto* forms = spaced(new QHBoxLayout, 0, 32);
        forms->addLayout(m_columns, 1);
        forms->addLayout(format, 1);
        QVBoxLayout* column = columnUnder(cause, *this);
        column->addWidget(gridOf(preview, titles), 1);
        column->addLayout(forms);
        const DialogButtons buttons(*this, "Evolve");
        column->addWidget(buttons.box);
        m_confirm = buttons.confirm;
        for (const QComboBox* box : {m_kind, m_across, m_up})
            connect(box, &QComboBox::currentIndexChanged, this, &ColumnPicker::showKind);
        showKind();
    }

    Settings settings() const
    {
        Settings settings = m_given;
        for (const char* key : {"x", "y", "latitude", "longitude", "name", "table", "label"})
            settings.erase(key);
        const int kind = m_kind->currentIndex();
        settings["skip"] = std::to_string(m_skip->value());
        if (kind == learnt) {
            settings["label"] = "#" + std::to_string(m_label->currentIndex() + 1);
            return settings;
        }
        settings["table"] = kind == matrix ? "matrix" : "stops";
        if (kind != matrix) {
            settings[kind == earth ? "longitude" : "x"] = "#" + std::to_string(m_across->currentIndex() + 1);
            settings[kind == earth ? "latitude" : "y"] = "#" + std::to_string(m_up->currentIndex() + 1);
            settings["name"] = m_name->currentIndex() == 0 ? "none" : "#" + std::to_string(m_name->currentIndex());
        }
        return settings;
    }

private:
    static constexpr int earth = 1;
    static constexpr int matrix = 2;
    static constexpr int learnt = 3;

    static QComboBox* addChoice(QFormLayout* form, const QString& label, const QStringList& items, int index)
    {
        auto* box = new QComboBox;
        box->addItems(items);
        box->setCurrentIndex(std::clamp(index, 0, box->count() - 1));
        form->addRow(label, box);
        return box;
    }

    void addSetting(QFormLayout* form, const QString& label, const std::string& key, const QStringList& values)
    {
        const int index = m_given.contains(key) ? int(values.indexOf(QString::fromStdString(m_given.at(key)))) : 0;
        connect(addChoice(form, label, values, index), &QComboBox::currentTextChanged, this,
                [this, key](const QString& value) { m_given[key] = value.toStdString(); });
    }

    void showKind()
    {
        const int kind = m_kind->currentIndex();
        qobject_cast<QLabel*>(m_columns->labelForField(m_across))->setText(kind == earth ? "Longitude" : "x");
        qobject_cast<QLabel*>(m_columns->labelForField(m_up))->setText(kind == earth ? "Latitude" : "y");
        for (QComboBox* box : {m_across, m_up, m_name})
            m_columns->setRowVisible(box, kind < matrix);
        m_columns->setRowVisible(m_label, kind == learnt);
        m_confirm->setEnabled(kind >= matrix || m_across->count() < 2 ||
                              m_across->currentIndex() != m_up->currentIndex());
    }

    Settings m_given;
    QFormLayout* m_columns = spaced(new QFormLayout);
    QSpinBox* m_skip = new QSpinBox;
    QComboBox *m_kind, *m_across, *m_up, *m_name, *m_label;
    QPushButton* m_confirm;
};

}

void pickColumns(QWidget* parent, const QString& cause, const TablePreview& preview, const Settings& given,
                 std::function<void(const Settings&)> onChosen)
{
    auto* picker = new ColumnPicker(parent, cause, preview, given);
    openDialog(picker, [picker, use = std::move(onChosen)] { use(picker->settings()); });
}

}
