#include "ui/panels/parameter_form.h"

#include "gpu/core/errors.h"
#include "ui/labels.h"
#include "ui/panels/widgets.h"
#include "ui/window_words.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QGridLayout>
#include <QLineEdit>
#include <QScrollArea>
#include <QStyle>
#include <QWheelEvent>

namespace evoscope {
namespace {

/// Lets the wheel scroll the form, where it would change a setting by accident.
class Choice : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

QCompleter* completerOf(const std::vector<std::string>& suggestions, QObject* parent)
{
    QStringList texts;
    for (const std::string& suggestion : suggestions)
        texts << QString::fromStdString(suggestion);
    auto* completer = new QCompleter(texts, parent);
    completer->setFilterMode(Qt::MatchContains);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    return completer;
}

QString labelOf(const Parameter& parameter)
{
    return labelOfKey(QString::fromStdString(parameter.key));
}

/// Empty if no reader has detected anything.
QString detectedIn(const Parameters& parameters)
{
    QStringList parts;
    for (const Parameter& parameter : parameters) {
        if (!parameter.detected.empty())
            parts << labelOf(parameter) + ": " + shortened(QString::fromStdString(parameter.detected).simplified(), 16);
    }
    return parts.empty() ? "" : "Detected – " + parts.mid(0, 4).join(", ") + (parts.size() > 4 ? ", …" : "");
}

/// A population that the device chooses is 0 among the settings, which would look like a fault.
bool mayBeAutomatic(const Parameter& parameter)
{
    return parameter.key == "population" && parameter.low == 0;
}

/// Numbers are shown and typed as the user's locale writes them. In a real number, a point is always decimal too.
QString toLocale(const Parameter& parameter, QString text)
{
    if (mayBeAutomatic(parameter) && text == "0")
        return "auto";
    return parameter.type == Parameter::Type::Real ? text.replace('.', QLocale().decimalPoint()) : text;
}

std::string fromLocale(const Parameter& parameter, QString text)
{
    if (mayBeAutomatic(parameter) && text == "auto")
        return "0";
    bool isWhole = false;
    if (const qlonglong whole = QLocale().toLongLong(text, &isWhole);
        isWhole && parameter.type == Parameter::Type::Integer)
        return std::to_string(whole);
    return (parameter.type == Parameter::Type::Real ? text.replace(QLocale().decimalPoint(), ".") : text).toStdString();
}

QString tipOf(const Parameter& parameter)
{
    const std::string initial = parameter.initial.empty() ? "empty" : parameter.initial;
    return plainTip(QString::fromStdString(parameter.help + "\n" + parameter.key + " is " + parameter.accepted() +
                                           "; by default " + initial + ".\n" +
                                           (parameter.live ? "It can change during a run." : "It needs a restart.")));
}

}

ParameterForm::ParameterForm() : m_search(new QLineEdit), m_scroll(new QScrollArea)
{
    m_search->setPlaceholderText("Search");
    m_search->setAccessibleName("Search parameters");
    m_search->setClearButtonEnabled(true);
    connect(m_search, &QLineEdit::textChanged, this, &ParameterForm::filter);
    m_scroll->setWidgetResizable(true);
    m_scroll->setFocusPolicy(Qt::NoFocus);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* layout = spaced(new QVBoxLayout(this));
    spaced(new QHBoxLayout(m_searchRow))->addWidget(m_search, 1);
    layout->addWidget(m_searchRow);
    layout->addWidget(m_scroll, 1);
}

void ParameterForm::dropRows()
{
    for (const Row& row : m_rows)
        row.editor->disconnect(this); // Losing the focus would count as an edit.
    m_rows.clear();
}

void ParameterForm::setParameters(const Parameters& parameters, const Settings& values)
{
    dropRows();
    m_values.clear();
    auto* page = new QWidget;
    // Qt 6.4's QFormLayout writes out of bounds when a hidden row holds wrapped text.
    m_form = spaced(new QGridLayout(page), 0, 4);
    m_form->setColumnStretch(1, 1);
    m_form->setContentsMargins(0, 0, 6, 0);

    QLabel* heading = nullptr;
    for (const Parameter& parameter : parameters) {
        if (const QString group = QString::fromStdString(parameter.group).toUpper();
            !heading || heading->text() != group) {
            const bool isFirst = !heading;
            addAcross(heading = plainLabel(group, "heading"));
            heading->setContentsMargins(0, isFirst ? 0 : 10, 0, 0);
            heading->setIndent(0);
        }
        m_values[parameter.key] = values.contains(parameter.key) ? values.at(parameter.key) : parameter.initial;
        addRow(parameter, heading);
    }
    m_given = m_values;
    addAcross(m_detected = plainLabel(detectedIn(parameters), "note"));
    m_form->setRowStretch(m_form->rowCount(), 1);
    m_detected->setWordWrap(true);
    if (QWidget* old = m_scroll->takeWidget())
        old->deleteLater(); // One of its editors may be what led here.
    m_scroll->setWidget(page);
    filter();
}

void ParameterForm::foldTo(std::vector<std::string> keys)
{
    m_leadingKeys = std::move(keys);
    m_search->clear();
    filter();
}

void ParameterForm::addBesideSearch(QWidget* control)
{
    m_searchRow->layout()->addWidget(control);
}

bool ParameterForm::needsRestart(const Row& row) const
{
    return !row.parameter.live && m_values.at(row.parameter.key) != m_given.at(row.parameter.key);
}

bool ParameterForm::needsRestart() const
{
    return std::ranges::any_of(m_rows, [this](const Row& row) { return needsRestart(row); });
}

void ParameterForm::addRow(const Parameter& parameter, QLabel* heading)
{
    const auto commit = [this, index = m_rows.size()](const QString& text) { accept(m_rows[index], text); };
    Row row{parameter, heading, nullptr, plainLabel({}, "error")};
    if (parameter.type == Parameter::Type::Flag) {
        auto* box = new QCheckBox;
        connect(box, &QCheckBox::clicked, this, [commit](bool isOn) { commit(isOn ? "true" : "false"); });
        row.editor = box;
        row.show = [box](const QString& text) { box->setChecked(text == "true"); };
    } else if (parameter.type == Parameter::Type::Choice) {
        auto* box = new Choice;
        for (const std::string& choice : parameter.choices)
            box->addItem(QString::fromStdString(choice));
        box->setFocusPolicy(Qt::StrongFocus);
        connect(box, &QComboBox::textActivated, this, commit);
        row.editor = box;
        row.show = [box](const QString& text) { box->setCurrentText(text); };
    } else {
        auto* edit = new QLineEdit;
        edit->setPlaceholderText(QString::fromStdString(parameter.detected));
        edit->setMaxLength(std::numeric_limits<int>::max()); // A warm start is a long text.
        connect(edit, &QLineEdit::editingFinished, this, [commit, edit] { commit(edit->text()); });
        if (!parameter.choices.empty())
            edit->setCompleter(completerOf(parameter.choices, edit));
        row.editor = edit;
        row.show = [edit, parameter](const QString& text) {
            edit->setText(toLocale(parameter, text));
            edit->setModified(false);
        };
    }

    QLabel* label = row.label = plainLabel(labelOf(parameter));
    label->setToolTip(tipOf(parameter));
    label->setMinimumWidth(120);
    row.editor->setToolTip(label->toolTip());
    row.editor->setObjectName(QString::fromStdString(parameter.key));
    row.editor->setAccessibleName(label->text());
    row.editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row.error->setWordWrap(true);
    row.show(QString::fromStdString(m_values[parameter.key]));
    const int line = m_form->rowCount();
    m_form->addWidget(label, line, 0);
    m_form->addWidget(row.editor, line, 1);
    addAcross(row.error);
    m_rows.push_back(row);
}

void ParameterForm::addAcross(QLabel* label)
{
    m_form->addWidget(label, m_form->rowCount(), 0, 1, 2);
}

void ParameterForm::accept(const Row& row, const QString& text)
{
    const Parameter parameter = row.parameter;
    std::string value = m_values[parameter.key];
    row.error->clear();
    try {
        value = parameter.canonical(fromLocale(parameter, text));
        row.show(QString::fromStdString(value));
    } catch (const InputError& error) {
        row.error->setText(QString(error.what()).replace(0, qsizetype(parameter.key.size()), labelOf(parameter)));
    }
    row.editor->setProperty("invalid", !row.error->text().isEmpty());
    row.editor->style()->polish(row.editor);
    const bool hasChanged = std::exchange(m_values[parameter.key], value) != value;
    row.label->setText(labelOf(parameter) + (needsRestart(row) ? " *" : ""));
    row.label->style()->polish(withRole(row.label, needsRestart(row) ? "changed" : ""));
    filter();
    if (hasChanged)
        Q_EMIT edited(parameter, value);
}

void ParameterForm::resetToDefaults()
{
    for (const Row& row : m_rows)
        accept(row, QString::fromStdString(row.parameter.initial));
}

void ParameterForm::commit()
{
    for (const Row& row : m_rows) {
        if (const auto* edit = qobject_cast<QLineEdit*>(row.editor); edit && edit->isModified())
            accept(row, edit->text());
    }
}

QString ParameterForm::showRefusal()
{
    const auto refused = std::ranges::find_if(m_rows, [](const Row& row) { return !row.error->text().isEmpty(); });
    if (refused == m_rows.end())
        return {};
    if (refused->editor->isHidden()) {
        m_search->clear();
        Q_EMIT unfoldingNeeded();
    }
    m_scroll->ensureWidgetVisible(refused->editor);
    refused->editor->setFocus();
    return refused->error->text();
}

void ParameterForm::filter()
{
    const bool isFolded = !m_leadingKeys.empty();
    m_searchRow->setVisible(!isFolded);
    if (!m_form)
        return;
    QSet<QLabel*> usedHeadings;
    for (const Row& row : m_rows) {
        const QString words =
            labelOf(row.parameter) + QString::fromStdString(" " + row.parameter.key + " " + row.parameter.help);
        const bool matches = isFolded ? std::ranges::count(m_leadingKeys, row.parameter.key) > 0
                                      : words.contains(m_search->text().trimmed(), Qt::CaseInsensitive);
        row.label->setVisible(matches);
        row.editor->setVisible(matches);
        row.error->setVisible(matches && !row.error->text().isEmpty());
        if (matches)
            usedHeadings.insert(row.heading);
    }
    for (const Row& row : m_rows)
        row.heading->setVisible(!isFolded && usedHeadings.contains(row.heading));
    m_detected->setVisible(isFolded && !m_detected->text().isEmpty());
    const int folded =
        std::max(m_form->totalHeightForWidth(std::max(m_scroll->width(), 290)), m_form->totalMinimumSize().height());
    m_scroll->setMinimumHeight(isFolded ? folded + 2 : 0);
    m_scroll->setMaximumHeight(isFolded ? folded + 2 : QWIDGETSIZE_MAX);
}

}
