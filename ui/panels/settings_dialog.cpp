#include "ui/panels/settings_dialog.h"

#include "ui/panels/dialogs.h"

namespace evoscope {

std::optional<Settings> askForSettings(QWidget* parent, const QString& verb, const QString& sentence,
                                       const Parameters& parameters, const Settings& values)
{
    QDialog dialog(parent);
    dialog.setWindowTitle(verb);
    dialog.resize(380, 480);
    auto* form = new ParameterForm;
    form->setParameters(parameters, values);
    QVBoxLayout* column = columnUnder(sentence, dialog);
    column->addWidget(form, 1);
    const DialogButtons buttons(dialog, verb);
    column->addWidget(buttons.box);
    QObject::disconnect(buttons.box, &QDialogButtonBox::accepted, &dialog, nullptr);
    QObject::connect(buttons.box, &QDialogButtonBox::accepted, &dialog, [&] {
        form->commit();
        if (form->showRefusal().isEmpty())
            dialog.accept();
    });
    return dialog.exec() == QDialog::Accepted ? std::optional(form->values()) : std::nullopt;
}

}
