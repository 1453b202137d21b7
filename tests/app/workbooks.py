"""Other programs' view of our files: `write FOLDER` makes workbooks, and `read FILE` prints an .xlsx or a .pdf as JSON."""

import datetime
import json
import sys
import zipfile
from pathlib import Path

import openpyxl
import pypdf
from odf import opendocument, table, text
from openpyxl.utils.datetime import CALENDAR_MAC_1904

HEADER = ["Name", "Lat", "Lon", "Weight (kg)", "Service", "Earliest", "Latest", "Postcode", "Day"]
DAY = datetime.datetime(2026, 3, 31)


def write_xlsx(path: Path, epoch: datetime.datetime | None) -> None:
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    book.active.append(["Vans", "Count", "Payload (kg)", "Shift"])
    book.active.append(["Small & quick", 2, 40, "07:00-15:00"])
    book.active.title = "Vans"
    sheet = book.create_sheet("Orders")
    sheet.append(["Tuesday's orders"])
    sheet.append([])
    sheet.append(HEADER)
    sheet.append(["Depot", 52.5, 13.4])
    sheet.append(
        [
            "Bäckerei",
            52.51,
            13.41,
            12.5,
            datetime.timedelta(minutes=10),
            datetime.time(9, 30),
            DAY + datetime.timedelta(hours=14),
            1067,
            DAY,
        ]
    )
    sheet["H5"].number_format = "00000"
    book.save(path)


def write_ods(path: Path) -> None:
    def cell(shown: str, **value: object) -> table.TableCell:
        made = table.TableCell(**value)
        made.addElement(text.P(text=shown))
        return made

    def number(shown: str, value: float, **more: object) -> table.TableCell:
        return cell(shown, valuetype="float", value=value, **more)

    sheet = table.Table(name="Orders")
    for repeats, cells in [
        (1, [cell("Tuesday's orders")]),
        (1, [table.TableCell()]),
        (1, [cell(heading) for heading in HEADER]),
        (1, [cell("Depot"), number("52,5", 52.5), number("13,4", 13.4), table.TableCell(numbercolumnsrepeated=16000)]),
        (
            1,
            [
                cell("Bäckerei"),
                number("52,51", 52.51),
                number("13,41", 13.41),
                number("13 kg", 12.5, formula="of:=25/2"),
                cell("0:10", valuetype="time", timevalue="PT00H10M00S"),
                cell("9:30 AM", valuetype="time", timevalue="PT09H30M00S"),
                cell("2 PM", valuetype="date", datevalue="2026-03-31T14:00:00"),
                number("01067", 1067),
                cell("31.03.26", valuetype="date", datevalue="2026-03-31"),
            ],
        ),
        (1_000_000, [table.TableCell(numbercolumnsrepeated=16000)]),
    ]:
        row = table.TableRow(numberrowsrepeated=repeats)
        for each in cells:
            row.addElement(each)
        sheet.addElement(row)
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet)
    book.save(str(path))


def write(folder: Path) -> None:
    write_xlsx(folder / "orders.xlsx", None)
    write_xlsx(folder / "mac.xlsx", CALENDAR_MAC_1904)
    write_ods(folder / "orders.ods")
    with zipfile.ZipFile(folder / "large.ods", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as large:
        large.writestr("content.xml", " " * (257 << 20))
    with zipfile.ZipFile(folder / "repeated.ods", "w") as repeated:
        repeated.writestr(
            "content.xml",
            '<d><body><spreadsheet><table><table-row number-rows-repeated="999999"><table-cell '
            f'number-columns-repeated="999"><p>{"x" * 9999}</p></table-cell></table-row></table></spreadsheet></body></d>',
        )


def read(path: Path) -> object:
    if path.suffix == ".pdf":
        return [
            {
                "width": round(page.mediabox.width),
                "text": " ".join(page.extract_text().split()),
                "images": len(page.images),
                "links": [note.get_object()["/A"]["/URI"] for note in page.get("/Annots", [])],
            }
            for page in pypdf.PdfReader(path).pages
        ]
    return {
        sheet.title: [["formula" if cell.data_type == "f" else cell.value for cell in row] for row in sheet.iter_rows()]
        for sheet in openpyxl.load_workbook(path)
    }


if sys.argv[1] == "write":
    write(Path(sys.argv[2]))
else:
    print(json.dumps(read(Path(sys.argv[2])), default=str))
