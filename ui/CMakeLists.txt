# Widgets and painters. They show what they are given and emit signals; they never evolve anything, or touch the user's files.

evoscope_layer(evoscope_ui STATIC FOLDER ui)
set_target_properties(evoscope_ui PROPERTIES AUTOMOC ON)
find_library(NETCDF_LIBRARY netcdf REQUIRED)
target_link_libraries(evoscope_ui PUBLIC Qt6::Widgets Qt6::Svg PRIVATE ${NETCDF_LIBRARY})
# Qt's emit, signals and slots macros collide with TBB.
target_compile_definitions(evoscope_ui PUBLIC QT_NO_KEYWORDS EVOSCOPE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(evoscope_ui PRIVATE <QPainter> <QWidget> <QLabel> <QBoxLayout> <QToolButton> <QLocale> <span>)

find_path(BOOTSTRAP_ICONS play-fill.svg PATHS /usr/share /usr/local/share PATH_SUFFIXES bootstrap-icons/svg REQUIRED)
set(icons
    arrow-counterclockwise arrows-angle-expand camera chevron-down chevron-left chevron-right clipboard folder2-open
    house image moon pause-fill play-circle play-fill save search
    signpost-split skip-end-fill skip-start sliders table x-lg
)
set(resources ${PROJECT_SOURCE_DIR}/resources/style.qss)
set_source_files_properties(${resources} PROPERTIES QT_RESOURCE_ALIAS style.qss)
set(logo ${PROJECT_SOURCE_DIR}/resources/package/evoscope.svg)
set_source_files_properties(${logo} PROPERTIES QT_RESOURCE_ALIAS evoscope.svg)
foreach(icon IN LISTS icons)
    list(APPEND resources ${BOOTSTRAP_ICONS}/${icon}.svg)
    set_source_files_properties(${BOOTSTRAP_ICONS}/${icon}.svg PROPERTIES QT_RESOURCE_ALIAS icons/${icon}.svg)
endforeach()
qt_add_resources(evoscope_ui evoscope PREFIX / FILES ${logo} ${resources})
