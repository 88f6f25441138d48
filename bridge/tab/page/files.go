package page

import (
	"context"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

// fileGroup is the DevTools object group of file inputs. It is separate from objectGroup, which every read releases.
const fileGroup = "gateway-files"

// FileInput is a handle to an <input type=file>, which need not be attached to its document. Call Release when done.
type FileInput struct {
	// TakesFolder is true if the input asks for a folder rather than for files.
	TakesFolder bool `json:"takesFolder"`
	Multiple    bool `json:"multiple"`
	// Accept is the input's attribute that lists the types of file it wants.
	Accept string `json:"accept"`

	doc    *Doc
	object runtime.RemoteObjectID
}

// FileInput returns the file input that has the ref.
func (d *Doc) FileInput(ctx context.Context, ref int) (*FileInput, error) {
	reply := d.invoke("element", runtime.CallFunctionOnParams{ObjectGroup: fileGroup}, Arguments(ref))
	object, err := awaitResult[runtime.RemoteObject](ctx, reply)
	if err != nil {
		return nil, err
	}
	return d.newFileInput(ctx, object.ObjectID)
}

// ChooserInput returns the file input that opened a file chooser.
func (t *Tab) ChooserInput(ctx context.Context, chooser *Chooser) (*FileInput, error) {
	doc, err := t.Doc(ctx, chooser.Frame)
	if err != nil {
		return nil, err
	}
	resolved, err := cdp.Call(ctx, doc.session, dom.ResolveNode, dom.ResolveNodeParams{
		BackendNodeID:      chooser.Input,
		ExecutionContextID: doc.contextID,
		ObjectGroup:        fileGroup,
	})
	if err != nil {
		return nil, goneIfRejected(err)
	}
	return doc.newFileInput(ctx, resolved.Object.ObjectID)
}

// newFileInput reads the input's attributes, and makes the script watch for the files that the input will get.
func (d *Doc) newFileInput(ctx context.Context, object runtime.RemoteObjectID) (*FileInput, error) {
	input, err := callWithObject[FileInput](ctx, d, "expectFiles", object)
	input.doc = d
	input.object = object
	return &input, err
}

// callWithObject calls a member of the script's global object with a remote object as the only argument.
func callWithObject[T any](ctx context.Context, d *Doc, member string, object runtime.RemoteObjectID) (T, error) {
	reply := d.invoke(member, returnByValue(), []*runtime.CallArgument{{ObjectID: object}})
	result, err := awaitResult[valueObject[T]](ctx, reply)
	return result.Value, err
}

// Set selects the files at paths, or the single folder there.
func (f *FileInput) Set(ctx context.Context, paths []string) error {
	params := dom.SetFileInputFilesParams{Files: paths, ObjectID: f.object}
	_, err := cdp.Call(ctx, f.doc.session, dom.SetFileInputFiles, params)
	return err
}

// AwaitFolder waits until the browser has listed the folder given to Set, and returns how many files the page got.
func (f *FileInput) AwaitFolder(ctx context.Context) (int, error) {
	return callWithObject[int](ctx, f.doc, "filesTaken", f.object)
}

// Cancel tells the page that the input's chooser was closed without a choice.
func (f *FileInput) Cancel() {
	f.doc.invoke("cancelFiles", runtime.CallFunctionOnParams{}, []*runtime.CallArgument{{ObjectID: f.object}})
}

// Doc returns the input's document.
func (f *FileInput) Doc() *Doc { return f.doc }

// Release frees the browser's reference to the input.
func (f *FileInput) Release() {
	cdp.Post(f.doc.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: fileGroup})
}
