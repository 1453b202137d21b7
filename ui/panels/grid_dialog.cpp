#include "ui/panels/grid_dialog.h"

#include "ui/numbers.h"
#include "ui/panels/widgets.h"

#include <QDialog>
#include <QHeaderView>
#include <QTableView>

namespace evoscope {
namespace {

class GridModel : public QAbstractTableModel {
public:
    GridModel(DataGrid grid, QObject* parent) : QAbstractTableModel(parent), m_grid(std::move(grid)) {}

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : int(std::min<i64>(m_grid.rows, 10'000'000));
    }
    int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : int(m_grid.headings.size());
    }

    QVariant data(const QModelIndex& cell, int role) const override
    {
        if (role != Qt::DisplayRole || !cell.isValid())
            return {};
        const DataGrid::Cell content = m_grid.row(cell.row()).at(cell.column());
        const double* number = std::get_if<double>(&content);
        return number ? formatNumber(*number, 7) : QString::fromStdString(std::get<std::string>(content));
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        return role == Qt::DisplayRole && orientation == Qt::Horizontal && std::size_t(section) < m_grid.headings.size()
                   ? QString::fromStdString(m_grid.headings[section])
                   : QVariant();
    }

private:
    DataGrid m_grid;
};

}

void showGrid(QWidget* parent, const QString& title, DataGrid grid)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(std::clamp(110 * int(grid.headings.size()), 480, 1100), 520);
    auto* table = new QTableView;
    table->setAccessibleName(title);
    table->setModel(new GridModel(std::move(grid), table));
    makePlain(*table);
    table->horizontalHeader()->setResizeContentsPrecision(50);
    table->resizeColumnsToContents();
    spaced(new QVBoxLayout(dialog))->addWidget(table);
    dialog->show();
}

}
